"""A user's function as a heuristic."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from slidepuzzle._engines.estimates.functions import UserFunction
from slidepuzzle._model.goals import Goal
from slidepuzzle._runtime.options import as_flag, brief
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.heuristics.base import Heuristic, Term


class _Custom(Heuristic):
    def __init__(self, function: UserFunction, consistent: bool) -> None:
        self._function = function
        self.name, self.admissible = function.name, function.admissible
        self.consistent = consistent

    def _terms(self, goal: Goal) -> list[Term]:
        return [self._function]


def custom(
    function: Callable[..., Any],
    *,
    admissible: bool = False,
    consistent: bool = False,
    batched: bool = False,
    name: str | None = None,
) -> Heuristic:
    """Make a heuristic of your own function. It need not be consistent, and may return floats.

    :param function: takes the tiles, a 2-D int32 array with 0 for the blank, and returns a number. If it
        has a second required parameter, that gets the goal's tiles. Searches call a function under
        ``numba.njit`` from inside their kernels.
    :param admissible: your promise that it never overestimates. Searches then report their results as
        optimal, so check it first with :func:`slidepuzzle.lab.verify`.
    :param consistent: your promise that it is admissible, and that no move changes it by more than 1.
    :param batched: the function takes an array of shape ``(n, rows, columns)`` and returns ``n`` numbers.
    :param name: what reports call it; by default the function's name.
    """
    if not callable(function):
        raise InvalidOptionError(
            "a heuristic is one of slidepuzzle.heuristics, such as heuristics.manhattan, "
            f"or a function of the tiles, not {brief(function)}"
        )
    if isinstance(function, type) and issubclass(function, Heuristic):
        raise InvalidOptionError(f"{function.__name__} is a class; call it to get a heuristic")
    for option, value in (("admissible", admissible), ("consistent", consistent), ("batched", batched)):
        as_flag(option, value)
    if isinstance(function, Heuristic):
        raise InvalidOptionError(f"{brief(function)} is a heuristic already; custom takes a function")
    if name is None:
        name = getattr(function, "__name__", type(function).__name__)
    return _Custom(
        UserFunction(function, str(name), bool(admissible or consistent), bool(batched)), bool(consistent)
    )
