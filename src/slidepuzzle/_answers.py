"""The moves in whatever a user gives for them: text, ``Moves``, tiles or shifts."""

from __future__ import annotations

import itertools
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from slidepuzzle._model.paths import Step
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.replay import Attempt, Named, attempt
from slidepuzzle._runtime.options import brief, is_integer
from slidepuzzle._text.block_moves import block_moves_text, read_block_moves
from slidepuzzle._text.moves import MAX_MOVES, Said, letters_of, read_bare_tiles, read_moves, read_shifts
from slidepuzzle.errors import IllegalMoveError
from slidepuzzle.moves import Convention, Move, Moves, Shift, names_blank


def name_moves(problem: Problem, moves: Any, of: Convention) -> tuple[str | list[Named], str | None]:
    """The moves before the first that cannot be read, and why it cannot. They are letters, if those do."""
    of_blank = names_blank(of)
    is_letters = isinstance(moves, Moves) or (type(moves) is str and not (of_blank or moves.strip("UDLR")))
    if is_letters and problem.is_textbook:
        return str(moves), None
    is_one = isinstance(moves, str | bytes | Moves | Shift | Mapping | Set) or getattr(moves, "ndim", 1) == 0
    items = (
        [moves] if is_one or not isinstance(moves, Iterable) else list(itertools.islice(moves, MAX_MOVES + 1))
    )
    if problem.has_blocks:
        items = [" ".join(map(str, item)) if _is_in_words(item) else item for item in items]
    said: list[Said] = []
    error = None
    if all(isinstance(item, Move | Moves) for item in items):  # the tile's, whatever ``of`` says
        said.append(Said(None, "".join(map(str, items)), 0, "tile"))
    elif not all(isinstance(item, str) for item in items):
        return _name_items(problem, items, of)
    elif problem.is_numbered and len(items) == 1 and (tiles := read_bare_tiles(str(items[0]))):
        return [(tile, "") for tile in tiles], None
    elif shifts := read_shifts(text := ",".join(map(str, items))):
        return _name_items(problem, shifts, of)
    else:
        try:
            said += _read(text, problem)
        except IllegalMoveError as unreadable:
            error = str(unreadable)
    if all(each.tile is None for each in said) and not problem.needs_shifts:
        return "".join([letters_of(each, of_blank) for each in said]), error
    steps = ((each, letters_of(each, of_blank) or [""] * bool(each.tile)) for each in said)
    return [(each.tile, letter) for each, letters in steps for letter in letters], error


def _read(text: str, problem: Problem) -> Iterator[Said]:
    labels, blocks = problem.pieces.labels, problem.pieces.blocks
    if blocks is None:
        return read_moves(text, () if problem.is_numbered else labels)
    return read_block_moves(text, {labels[number]: block.letters for number, block in blocks.items()})


def _is_in_words(item: Any) -> bool:
    """Such as ``("A", "right", 2)``, and unlike a shift."""
    return isinstance(item, tuple | list) and all(isinstance(part, str) or is_integer(part) for part in item)


def _name_items(problem: Problem, items: list[Any], of: Convention) -> tuple[str | list[Named], str | None]:
    named: list[Any] = []
    for index, item in enumerate(items):
        if isinstance(item, tuple | list) and len(item) == 3:
            named.append(item)
        elif is_integer(item) or isinstance(item, str):
            named.append((None, item.value) if isinstance(item, Move) else (item, ""))
        else:
            before, error = name_moves(problem, items[:index], of)
            return (
                before,
                error or f"moves are text, or a sequence of Move, Shift or tiles, not {brief(item)}",
            )
    return named, None


def follow(problem: Problem, moves: Any, of: Convention, *, pushes_lines: bool = True) -> Attempt:
    """Make the moves, up to the first that is illegal or cannot be read."""
    named, error = name_moves(problem, moves, of)
    made = attempt(problem, named, pushes_lines=pushes_lines)
    return made._replace(error=error) if error and not made.error else made


def steps_text(problem: Problem, steps: Sequence[Step]) -> str:
    """Each block with its directions; or each tile with the cells that it leaves and enters."""
    if problem.has_blocks:
        text = block_moves_text(steps)
        is_plain = all(len(label) == 1 and "A" <= label <= "Z" for label in problem.pieces.labels[1:-2])
        if is_plain or follow(problem, text, "tile").path == problem.path(steps):  # a label may be "up"
            return text
    if any(mark in tile for tile in {step[0] for step in steps} for mark in "(),"):
        return json.dumps(steps, ensure_ascii=False)
    return ", ".join("{} ({},{})->({},{})".format(tile, *source, *target) for tile, source, target in steps)


def other_convention(problem: Problem, moves: Any, of: Convention, *, pushes_lines: bool = True) -> str:
    """For moves that do not solve a problem: words for a message, if they would with the other ``of``."""
    other: Convention = "tile" if of == "blank" else "blank"
    if not isinstance(moves, str | list | tuple):
        return ""
    named, error = name_moves(problem, moves, other)
    if error or not (isinstance(named, str) or any(move[0] is None for move in named)):
        return ""  # a move that names its tile is the same in both
    made = attempt(problem, named, pushes_lines=pushes_lines)
    if made.error or not made.end.is_solved():
        return ""
    return f'; as the {other}\'s moves they solve it, so give of="{other}"'
