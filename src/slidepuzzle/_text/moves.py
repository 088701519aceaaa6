"""Moves as people and language models write them: letters, words, arrows, tiles, lists and numbered lines."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from slidepuzzle._model.cells import MAX_SIDE
from slidepuzzle._model.paths import OPPOSITE, WAY_OF
from slidepuzzle._runtime.options import brief
from slidepuzzle.errors import IllegalMoveError

MAX_MOVES = 100_000_000
_PLAIN = re.compile(r"[UDLRudlr]*")
_BETWEEN = ' \t\r\n,;."[]'
_PLAIN_WORDS = re.compile(
    rf"(?:[{re.escape(_BETWEEN)}]*+(?:up|down|left|right|[udlr])\b)++[{re.escape(_BETWEEN)}]*+",
    re.IGNORECASE | re.ASCII,
)
_TO_INITIALS = str.maketrans("udlr", "UDLR", f"pownefight{_BETWEEN}")  # no word holds another's initial
_BARE_TILES = re.compile(r"\[?(?:[\s,]*+[1-9][0-9]{0,4}\b)++[\s,]*+\]?", re.ASCII)
_WORDS = {word: letter for letter, word in WAY_OF.items()}
_WORDS |= {f"{word}ward{end}": letter for word, letter in _WORDS.items() for end in ("", "s")}
_ARROWS = {
    arrow: letter
    for letter, arrows in zip(
        "UDLR",
        (
            "\u2191\u2b06\u21e7\u21d1\u25b2",
            "\u2193\u2b07\u21e9\u21d3\u25bc",
            "\u2190\u2b05\u21e6\u21d0\u25c0",
            "→\u27a1\u2b95\u21e8\u21d2\u25b6",
        ),
        strict=True,
    )
    for arrow in arrows
}
_TYPED_ARROWS, _ONLY_TYPED_ARROWS = str.maketrans("^vV<>", "UDDLR"), re.compile(r"[\^vV<>\s,]*+")
FILLER = {"move", "moves", "slide", "push", "then", "and", "the", "to", "finally", "solution", "answer"}
_BLANKS = ("blank", "empty", "space", "gap", "Blank", "Empty")
_WHOSE = dict.fromkeys(_BLANKS, "blank") | {"tile": "tile", "tiles": "tile"}
_CLAUSE_ENDS = {"\n", ",", ";", ".", "->", "=>"}
TOKEN = re.compile(
    r"(?P<count>(?:[x*\u00d7] ?[0-9]++|[0-9]++ times)(?!\w))"
    r"|(?P<end>```\w*+|[-=]>|[\n,;|.:\[\](){}\"'`*\u2022\u2018\u2019\u201c\u201d]|-(?![0-9])|(?<=\w)-)"
    r"|(?P<step>(?:(?:step|move) ?#?)?(?P<number>[0-9]{1,9}+)[.:)](?![0-9])(?=[ \t*]*+[^\s\])]))"
    r"|(?P<word>[^\W_]++)|[\s\ufe0f\ufeff]++|(?P<other>.)",
    re.IGNORECASE | re.DOTALL,
)
RUNS = re.compile(r"(?:[UDLR][0-9]*+)++", re.IGNORECASE)
_RUN = re.compile(r"([UDLR])([0-9]*+)", re.IGNORECASE)
_MARKED = re.compile(
    r"<answer>((?:[^<]++|<(?!/?answer>))*+)</answer>|\\boxed\{((?:[^{}]++|\{[^{}]*+\})*+)\}", re.IGNORECASE
)
_LATEX = re.compile(r"\\(?:text\w*+|mathrm|[,; ])|\$")
_CELL = r"\(([0-9]{1,3}), ?([0-9]{1,3})\)"
_SHIFT = re.compile(rf"([^(),]++){_CELL} ?-> ?{_CELL}[\s,;]*+")
_COUNTABLE_RUN = re.compile(rf"(.)\1{{1,{MAX_SIDE - 2}}}")


class Said(NamedTuple):
    """One move, or several in a row: a tile, the letters of directions, or a tile with its one direction."""

    tile: str | None
    letters: str
    at: int
    """Where it stands in the text."""
    of: str | None = None
    """``"tile"`` or ``"blank"``, if the words say whose direction it is."""


def compacted(letters: str) -> str:
    """With a count for each run of one letter."""
    return _COUNTABLE_RUN.sub(lambda run: f"{run[1]}{len(run[0])}", letters)


def read_letters(text: str, of_blank: bool = False) -> str:
    """One upper-case letter a move, for the tile's direction. With no board, a bare number says nothing."""
    parts = []
    for said in read_moves(text):
        if said.tile is not None and not (said.letters and said.of):
            raise IllegalMoveError(
                f"character {said.at + 1} is {said.tile[0]!r}; a count goes right after its letter, "
                "and tiles are read by a board's apply"
            )
        parts.append(letters_of(said, of_blank))
    return "".join(parts)


def letters_of(said: Said, of_blank: bool) -> str:
    is_blanks = said.of == "blank" or (of_blank and said.of is None and said.tile is None)
    return said.letters.translate(OPPOSITE) if is_blanks else said.letters


def read_moves(text: str, labels: Collection[str] = ()) -> Iterator[Said]:
    """``labels`` are a puzzle's. One such as R is a direction, unless the text has other labels too."""
    if len(text) > MAX_MOVES:
        raise too_many()
    if _PLAIN.fullmatch(text):
        yield Said(None, text.upper(), 0)
        return
    if not labels and _PLAIN_WORDS.fullmatch(text):  # a short cut for the commonest answer
        yield Said(None, text.lower().translate(_TO_INITIALS), 0)
        return
    text = marked_part(text)
    if text.count("'") % 2:
        raise IllegalMoveError("a lone ' may turn a move round; write the direction itself")
    total, kinds = 0, set()
    text = (
        text.translate(_TYPED_ARROWS) if _ONLY_TYPED_ARROWS.fullmatch(text) else _without_joining_arrows(text)
    )
    for said in _clauses(text, labels):
        kinds.add((said.tile is None, not said.letters))
        if {(True, False), (False, True)} <= kinds:
            raise IllegalMoveError(
                f"character {said.at + 1} is {text[said.at]!r}: bare tiles and directions are mixed"
            )
        if (total := total + (len(said.letters) or 1)) > MAX_MOVES:
            raise too_many()
        yield said


def read_bare_tiles(text: str) -> list[int]:
    """A short cut for text that is only numbers. Empty for any other."""
    is_bare = len(text) <= MAX_MOVES and _BARE_TILES.fullmatch(text)
    return list(map(int, text.replace(",", " ").strip("[]").split())) if is_bare else []


def read_shifts(text: str) -> list[Any]:
    """Shifts as ``solve`` prints them, in JSON or as ``A (0,0)->(0,1)``. Empty for any other text."""
    shifts: list[Any] = []
    if "[[" in text[:20]:
        with contextlib.suppress(ValueError, TypeError, RecursionError):
            items = json.loads(text)
            return items if all(isinstance(source, list) for _, source, _ in items) else []
    at = 0
    while found := _SHIFT.match(text, at):
        row, column, to_row, to_column = map(int, found.groups()[1:])
        shifts.append((found[1].strip(), (row, column), (to_row, to_column)))
        at = found.end()
    return shifts if at in (0, len(text)) else []


def marked_part(text: str) -> str:
    """What ``<answer>`` tags or a ``\\boxed`` hold, at its place in the text; or else all of it."""
    marked = [found.span(found.lastindex or 0) for found in _MARKED.finditer(text)]
    if len({text[start:end].strip() for start, end in marked}) > 1:
        raise IllegalMoveError("several answers are marked, and they differ")
    for start, end in marked[:1]:
        return " " * start + _LATEX.sub(lambda found: " " * len(found[0]), text[start:end])
    return text


def _clauses(text: str, labels: Collection[str]) -> Iterator[Said]:
    words = set(re.findall(r"[^\W_]+", text)) if labels else set()
    has_labels = any(word in labels and not word.isdigit() and not RUNS.fullmatch(word) for word in words)
    has_words = any(word.lower() in _WORDS for word in words)
    held: Said | None = None  # the move that is being read
    of, steps = None, 0  # once the words say whose the directions are, that holds until they say otherwise
    for token in TOKEN.finditer(text):
        kind, word, new = token.lastgroup, token[0], None
        is_label = word in labels and (not RUNS.fullmatch(word) or (has_labels and not (has_words and held)))
        if kind == "step":
            if (number := int(token["number"])) != steps + 1 and (number or steps):
                raise stray(token, f"it is no number of a step, as that is {steps + 1}")
            steps = number
        elif kind == "count" and held and held.tile is None:
            count = as_repeats(re.sub("[^0-9]", "", word), token)
            held = held._replace(letters=held.letters + held.letters[-1] * (count - 1))
        elif is_label or (word.isascii() and word.isdigit()):
            if held and held.tile is None:
                yield held
                raise stray(token, "a count goes right after its letter, and a tile before its direction")
            new = Said(word, "", token.start(), of and "tile")
        elif letters := direction_in(token):
            if steps and word[-1].isdigit() and text.startswith((".", ")"), token.end()):
                raise stray(token, "its number may be a count or a step; put a space before each step")
            if held and not held.letters and len(letters) == 1:
                held = held._replace(letters=letters)
            else:
                new = Said(None, letters, token.start(), of)
        elif word.lower() in _WHOSE:
            is_aside = (held and held.tile) or text.endswith(_BLANKS, 0, token.start() - 1)  # "blank tile"
            of = of if is_aside else _WHOSE[word.lower()]
        elif kind in ("word", "other", "count") and word.lower() not in FILLER:
            yield from filter(None, [held])  # a review counts the moves before the fault
            if word.isupper() and (good := _PLAIN.match(word)) and good[0]:
                yield Said(None, good[0], token.start(), of)
            raise stray(
                token, "moves are U, D, L and R, each with an optional count, or words, arrows or tiles"
            )
        if held and (new or kind == "step" or (kind == "end" and word in _CLAUSE_ENDS)):
            yield held
            held = None
        held = new or held
    if held:
        yield held


def stray(token: re.Match[str], why: str) -> IllegalMoveError:
    word, good = token[0], RUNS.match(token[0])
    at = min(good.end(), len(word) - 1) if good and not word.islower() else 0
    within = f", in {brief(word)}" * (len(word) > 1)
    return IllegalMoveError(f"character {token.start() + at + 1} is {word[at]!r}{within}; {why}")


def _without_joining_arrows(text: str) -> str:
    """In ``7 → 4 → 1`` the arrows only join the moves."""
    parts = text.split("→")
    is_joining = len(parts) > 1 and all(
        re.search(r"[^\W_]\W*$", part[-40:]) and part.strip()[-1] not in ".:)" for part in parts
    )
    return text.replace("→", ",") if is_joining and _ARROWS.keys().isdisjoint(text.replace("→", "")) else text


def direction_in(token: re.Match[str]) -> str:
    """The letters of a word or an arrow; empty for any other token."""
    return _WORDS.get(token[0].lower()) or _ARROWS.get(token[0]) or runs_in(token)


def runs_in(token: re.Match[str], start: int = 0) -> str:
    """The letters of a word such as ``R2U``, if it is one from ``start`` on."""
    if not RUNS.fullmatch(token[0], start):
        return ""
    letters = bytearray()
    for run in _RUN.finditer(token.string, token.start() + start, token.end()):
        letters += run[1].upper().encode() * as_repeats(run[2] or "1", run)
        if len(letters) > MAX_MOVES:
            raise too_many()
    return letters.decode()


def as_repeats(digits: str, token: re.Match[str]) -> int:
    if len(digits) > 3 or not 0 < int(digits) < MAX_SIDE:
        raise IllegalMoveError(
            f"{brief(token[0])} at character {token.start() + 1}: a count runs from 1 to {MAX_SIDE - 1}"
        )
    return int(digits)


def too_many() -> IllegalMoveError:
    return IllegalMoveError(f"more than {MAX_MOVES:,} moves, which is the limit")
