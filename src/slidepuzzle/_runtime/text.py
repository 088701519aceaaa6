"""Users' text, made safe to show. This imports next to nothing, as ``--help`` waits for it."""

from collections.abc import Sequence


def printable(text: str) -> str:
    """Escape control characters, so that a name or a file's content cannot drive a terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def in_columns(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """A line for each row. ``sides`` has a ``<`` or a ``>`` for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map("{:{}{}}".format, row, sides, widths)).rstrip() for row in rows]
