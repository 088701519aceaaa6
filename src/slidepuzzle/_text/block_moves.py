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

_SIGNED = re.compile(r"\b([^\W_]++)( ?)([+\u2212-])(?=[0-9])")
_FILLER = (
    moves.FILLER
    | {
        f"{word}{end}"
        for word in ("block", "car", "piece", "cell", "space", "square", "step")
        for end in ("", "s")
    }
    | {"by"}
)
_ENDS = {"\n", ",", ";", "."}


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

    total = 0
    for said in _clauses(_SIGNED.sub(unsigned, moves.marked_part(text)), labels):
        if not said.letters:
            raise IllegalMoveError(
                f"character {said.at + 1} is {brief(said.tile)}, and no direction follows it"
            )
        if (total := total + len(said.letters)) > MAX_MOVES:
            raise moves.too_many()
        yield said


def _label(word: str, labels: Mapping[str, str]) -> str | None:
    return labels.get(word) or labels.get(word.casefold())


def _clauses(text: str, labels: Mapping[str, str]) -> Iterator[Said]:
    held: Said | None = None
    last, steps = None, 0  # the block of the last clause; the lines numbered so far
    before, may_count = 1, False  # a count that stands before its direction; whether one may follow it
    for token in moves.TOKEN.finditer(text):
        word, kind, label = token[0], token.lastgroup, _label(token[0], labels)
        is_waiting, letters = held is not None and not held.letters, ""
        if kind == "step" and int(token["number"]) in ((steps + 1,) if steps else () if held else (0, 1)):
            steps, may_count = int(token["number"]), False
        elif (way := moves.direction_in(token)) and (
            is_waiting or (held and not (label or _glued(word, labels)))
        ):
            letters = way
        elif way and last and not (held or label or moves.RUNS.fullmatch(word)):  # "A up, then left"
            held, letters = Said(last, "", token.start()), way
        elif label and not is_waiting:
            yield from filter(None, [held])
            held, may_count = Said(label, "", token.start()), False
        elif held and (kind in ("count", "step") or (word.isascii() and word.isdigit())):
            count = moves.as_repeats(re.sub("[^0-9]", "", word), token)
            if not (may_count or (is_waiting and before == 1)):
                raise moves.stray(token, "a direction has one count")
            before, letters, may_count = count if is_waiting else 1, "", False
            held = held._replace(letters=held.letters + held.letters[-1:] * (count - 1))
        elif word.lower() in _FILLER:
            continue
        elif not is_waiting and (size := _glued(word, labels)):
            yield from filter(None, [held])
            held = Said(_label(word[:size], labels), "", token.start())
            letters = moves.runs_in(token, size)
        elif kind in ("word", "other", "count", "step"):
            yield from [held] if held and held.letters else []  # a review counts the moves before the fault
            raise moves.stray(token, "a move is the label of a block and then its direction, such as A right")
        elif held and word in _ENDS and text[token.start() - 1] not in "\"'":  # as in ["A", "right", 2]
            yield held
            last, held = held.tile, None
        if held and letters:
            held = held._replace(letters=held.letters + letters * before)
            before, may_count = 1, before == 1 and not word[-1].isdigit()
    if held:
        yield held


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
