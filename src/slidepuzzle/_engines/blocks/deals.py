"""Random arrangements of blocks that a search shows to be solvable."""

from __future__ import annotations

import contextlib

import numpy as np

from slidepuzzle._engines import schedule
from slidepuzzle._engines.run import Run
from slidepuzzle._model.deals import redealt
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import dice_from
from slidepuzzle.errors import InvalidOptionError, SearchLimitError, UnsolvableError

_MOST_DEALS, _MOST_NODES = 5000, 20_000_000
NODES_A_DEAL = 500_000
"""A deal that takes more is passed over. It is no time, so that a seed always gives the same."""


def solvable_deal(problem: Problem, rng: np.random.Generator) -> Problem:
    dice, deal = dice_from(rng), problem
    deals = nodes = 0
    while deals < _MOST_DEALS and nodes < _MOST_NODES:
        deal, deals = redealt(deal, deal.tiles.size, dice), deals + 1
        with contextlib.suppress(SearchLimitError, UnsolvableError):
            run = Run(deal, node_limit=NODES_A_DEAL, optimal=False)
            try:
                schedule.solve(run)
            finally:
                nodes += run.expanded
            return deal
    raise InvalidOptionError(f"none of {deals:,} random arrangements of these blocks could be solved")
