"""What a row of the table of engines says."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from typing import NamedTuple

from slidepuzzle._engines.run import Run
from slidepuzzle._model.paths import Path
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.worker import Need


class Offer(enum.IntEnum):
    """What an engine can do for a problem."""

    NOTHING = 0
    FIRST_SOLUTION = enum.auto()
    """Some solution at once, whatever the limits."""
    GOOD_SOLUTION = enum.auto()
    """A short one, for a small fixed effort."""
    ANYTIME = enum.auto()
    """Ever shorter ones, until a limit or the end of its default effort."""
    ANYTIME_PROOF = enum.auto()
    """The same; and with ``run.optimal``, it goes on until it has a proof."""
    SLOW_PROOF = enum.auto()
    """A proof, and nothing before it. It is run for ``optimal=True``."""
    QUICK_PROOF = enum.auto()
    """One that is run by default too."""
    INSTANT_PROOF = enum.auto()
    """One that is run even for ``optimal=False``."""


class Proven(NamedTuple):
    """A shortest solution of one of many problems, and the nodes that it took."""

    path: Path
    cost: int
    expanded: int = 0
    generated: int = 0


class Engine(NamedTuple):
    name: str
    accepts: Callable[[Problem], Offer]
    run: Callable[[Run], None]
    """Offer solutions and prove bounds. A limit raises. A proof may leave the rest to the next row."""
    needs: Callable[[Problem], Sequence[Need]] = lambda problem: ()
    """All the kernels and tables that it cannot run without, the slowest to compile first.

    A slow proof may leave some out, as its caller always waits.
    """
    prepares: Callable[[Problem, str], Sequence[Need]] | None = None
    """What ``prepare`` loads for the tables of this name, if that is not just ``needs``."""
    run_many: Callable[[Run, Sequence[Problem]], Sequence[Proven | None]] | None = None
    """Prove blocks, or boards of one geometry, at one go to spare Python's costs. None: not this one."""
    is_promising: Callable[[Problem], bool] = lambda problem: False
    """Whether its slow proof may well end soon, so that it gets a share of a time limit unasked."""
    is_lookup: bool = False
    """Whether it answers at once, under the GIL and whatever the limits. No later row is then of any use."""
    is_distributable: bool = False
    """Whether it takes a checkpoint and an executor."""
