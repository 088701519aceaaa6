"""The commands are imported by name."""

from PyInstaller.utils.hooks import collect_submodules

hiddenimports = collect_submodules("slidepuzzle.cli")
