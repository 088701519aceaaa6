"""What the front ends say alike."""

from __future__ import annotations

from slidepuzzle.errors import UnsolvableError


def moves(count: int) -> str:
    return f"{count} move{'' if count == 1 else 's'}"


def victory(count: int) -> str:
    return f"You won in {moves(count)}!"


def no_solution(error: UnsolvableError) -> str:
    return f"There is no solution, as no move turns the count below from odd to even, or back.\n{error}"
