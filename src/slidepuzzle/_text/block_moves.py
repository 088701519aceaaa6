"""The moves of blocks. The words are those of ``moves``, but each move has a label, and then its directions.

``A right x2 down``, ``move A 2 cells right``, ``A R2D``, ``AR2D``; or for a car, ``A+2`` and ``A-1``.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence

from slidepuzzle._model.labels import MAX_LABEL
from slidepuzzle._model.paths import WAY_OF, Step, letter_of
from slidepuzzle._runtime.options import brief
from slidepuzzle._text import moves
from slidepuzzle._text.moves import MAX_MOVES, Said
from slidepuzzle.errors import IllegalMoveError

_SIGNED = re.compile(r"\b([^\W_]++)( ?)([+\u2212\u2013-])(?=[0-9])")
_NOUNS = ("block", "car", "truck", "vehicle", "piece", "cell", "space", "square", "step")
_FILLER = moves.FILLER | {f"{word}{end}" for word in _NOUNS for end in ("", "s")} | {"by"}
_NUMBERS = {word: count for count, word in enumerate(("one", "two", "three", "four", "five"), 1)}
_ENDS = {"\n", ",", ";", "."}
_LINE_NUMBER = re.compile(
    r"(?im)^[ \t*#-]*+(?:(?:step|move) ?#?([0-9]{1,9}+)[ *]*+[.):\u2013-]|([0-9]{1,9}+)[.)])"
)
_LAST_IN_CLAUSE = re.compile(r"[ \"']*+(?:[,;.)\]\r\n]|\Z)")


def read_block_moves(text: str, lanes: Mapping[str, str]) -> Iterator[Said]:
    """``lanes`` has the letters in which each label may go."""
    if len(text) > MAX_MOVES:
        raise moves.too_many()
    folded = [label.casefold() for label in lanes]
    labels = {key: label for key, label in zip(folded, lanes, strict=True) if folded.count(key) == 1}
    labels |= {label: label for label in lanes}

    def unsigned(found: re.Match[str]) -> str:
        lane = lanes.get(_label(found[1], labels) or "", "")
        return f"{found[1]}{found[2]}{lane[found[3] == '+']}" if len(lane) == 2 else found[0]

    text = moves.marked_part(text)
    numbers = [int(found[1] or found[2]) for found in _LINE_NUMBER.finditer(text)]
    if is_lined := len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers))):
        text = _LINE_NUMBER.sub(lambda found: " " * len(found[0]), text)
    text = _SIGNED.sub(unsigned, text)

    def read(text: str) -> Iterator[Said]:
        return _checked(_block_clauses(text, labels, is_lined))

    may_join = "→" in text and not re.search(r"→[ \t]*+(?:[,;.\r\n]|\Z)", text)
    if may_join and _is_readable(read(joined := text.replace("→", " "))):
        if _is_readable(read(text)):
            raise IllegalMoveError("→ may be a move to the right, or only join the moves; use commas")
        text = joined
    return read(text)


def _is_readable(clauses: Iterator[Said]) -> bool:
    try:
        return bool(sum(1 for _ in clauses))
    except IllegalMoveError:
        return False


def _checked(clauses: Iterator[Said]) -> Iterator[Said]:
    total = 0
    for said in clauses:
        if not said.letters:
            raise IllegalMoveError(
                f"character {said.at + 1} is {brief(said.tile)}, and no direction follows it"
            )
        if (total := total + len(said.letters)) > MAX_MOVES:
            raise moves.too_many()
        yield said


def _label(word: str, labels: Mapping[str, str]) -> str | None:
    return labels.get(word) or labels.get(word.casefold())


def _block_clauses(text: str, labels: Mapping[str, str], is_lined: bool) -> Iterator[Said]:
    """Unless the text ``is_lined``, a number such as ``2.`` may be that of a step anywhere."""
    held: Said | None = None
    steps, style = 0, ""  # the steps numbered so far; how the held block's directions are written
    before, may_count = 1, False  # a count that stands before its direction; whether one may follow it
    is_ended = False  # whether a comma or the like has come since the last direction
    for token in moves.TOKEN.finditer(text):
        word, kind, label = token[0], token.lastgroup, _label(token[0], labels)
        is_waiting, letters, fault = held is not None and not held.letters, "", ""
        expected = () if is_lined else (steps + 1,) if steps else () if held else (0, 1)
        way, glued = moves.direction_in(token), 0 if is_waiting else _glued(word, labels)
        if kind == "step" and int(token["number"]) in expected:
            steps, may_count = int(token["number"]), False
        elif (
            way and held and (is_waiting or not (label or glued or (is_ended and _style(word) == "letters")))
        ):
            if not is_waiting and style != _style(word):
                fault = f"after a direction in {style} it may be a move, or only say the same again"
            letters, style = way, _style(word)
        elif label and not is_waiting:
            yield from filter(None, [held])
            held, may_count = Said(label, "", token.start()), False
        elif held and (
            kind in ("count", "step") or word.lower() in _NUMBERS or (word.isascii() and word.isdigit())
        ):
            count = _NUMBERS.get(word.lower()) or moves.as_repeats(re.sub("[^0-9]", "", word), token)
            is_last = not is_ended or _LAST_IN_CLAUSE.match(text, token.end())  # as in (A, right, 2)
            if not ((may_count and is_last) or (is_waiting and before == 1)):
                raise moves.stray(token, "a direction has one count")
            before, may_count = count if is_waiting else 1, False
            held = held._replace(letters=held.letters + held.letters[-1:] * (count - 1))
        elif word.lower() in _FILLER:
            continue
        elif glued:
            yield from filter(None, [held])
            held = Said(_label(word[:glued], labels), "", token.start())
            letters, style = moves.runs_in(token, glued), "letters"
        elif kind in ("word", "other", "count", "step"):
            fault = "a move is the label of a block and then its direction, such as A right"
        elif word in _ENDS:
            is_ended, may_count = True, may_count and word == ","
        if fault:
            yield from [held] if held and held.letters else []  # a review counts the moves before the fault
            raise moves.stray(token, fault)
        if held and letters:
            held = held._replace(letters=held.letters + letters * before)
            before, may_count, is_ended = 1, before == 1 and not word[-1].isdigit(), False
    if held:
        yield held


def _style(direction: str) -> str:
    return "letters" if moves.RUNS.fullmatch(direction) else "words" if direction.isalpha() else "arrows"


def _glued(word: str, labels: Mapping[str, str]) -> int:
    """The length of the label in a word such as ``AR2``; or 0."""
    sizes = range(min(len(word) - 1, MAX_LABEL), 0, -1)
    return next(
        (size for size in sizes if _label(word[:size], labels) and moves.RUNS.fullmatch(word, size)), 0
    )


def block_moves_text(steps: Sequence[Step]) -> str:
    """Each block's path in words, with a count for each run."""
    clauses = []
    for label, own in itertools.groupby(steps, lambda step: step[0]):
        runs = (
            (letter, len(list(run)))
            for letter, run in itertools.groupby(letter_of(*step[1:]) for step in own)
        )
        clauses.append(
            " ".join([label, *(WAY_OF[letter] + f" x{count}" * (count > 1) for letter, count in runs)])
        )
    return ", ".join(clauses)
