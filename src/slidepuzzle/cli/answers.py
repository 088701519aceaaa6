"""What ``solve`` prints for a board: a line of text, or of JSON."""

from __future__ import annotations

import json
from typing import Any

from slidepuzzle._model.metrics import MOVES
from slidepuzzle._runtime.text import plural, printable
from slidepuzzle._text.writing import fields_of, goal_text
from slidepuzzle.cli.solving import Outcome
from slidepuzzle.cli.sources import Given
from slidepuzzle.cli.status import describe
from slidepuzzle.errors import PuzzleError
from slidepuzzle.moves import Convention
from slidepuzzle.search.solution import Solution


def as_text(solution: Solution, of: Convention, compact: bool) -> str:
    problem, amount = solution._problem, plural(solution.length, "move")
    goal = goal_text(problem)
    note = f"{goal} goal" if problem.is_numbered and problem.goal.name else f"goal {goal}"
    notes = ["optimal" if solution.optimal else f"at least {solution.lower_bound} needed", note]
    actions = (
        [] if problem.metric is MOVES else [plural(problem.metric.price(solution._path), problem.metric.unit)]
    )
    if problem.pieces.weights:
        amount = f"cost {solution.cost} in {', '.join([*actions, amount])}"
    else:
        amount = " in ".join([*actions, amount])
    if problem.needs_shifts and not problem.has_blocks:
        notes.append("rows and columns from 0")
    elif of == "blank" and not problem.has_blocks:
        notes.append("the blank's direction")
    return printable(f"{amount} ({', '.join(notes)}): {solution._in_words(of, compact) or 'already solved'}")


def as_json(outcome: Outcome, of: Convention, compact: bool, with_error: bool) -> str:
    given, solution, error = outcome
    if solution is not None:
        record = solution.to_dict(of=of, compact=compact)
    else:
        record = {} if isinstance(given.board, PuzzleError) else fields_of(given.board._problem)
    if with_error:
        record |= {"error": error and describe(error)}
    return json.dumps(beside_own(record | given.fields, given))


def beside_own(record: dict[str, Any], given: Given) -> dict[str, Any]:
    """The other keys of the user's object, and then ours. Theirs get ``input_`` where the two clash."""
    if not (given.own and isinstance(given.own, dict)):
        return record
    kept = {}
    for key, value in given.own.items():
        name = key
        while (name in record and record[name] != value) or (name != key and name in given.own):
            name = f"input_{name}"
        kept[name] = value
    return kept | record
