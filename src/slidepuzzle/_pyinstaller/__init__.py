"""PyInstaller finds this folder through an entry point, and runs the hook in it."""


def hook_folders() -> list[str]:
    return list(__path__)
