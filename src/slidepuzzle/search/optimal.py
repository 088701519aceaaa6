"""Prove a shortest solution with pattern databases.

Most boards end in the opening, which is one kernel call. The rest go on an iteration at a time. Before
each long one, the search takes the tables that have become worth their cost, picks the cheapest plan, and
spends a small share on a beam: a solution found that way spares the last and largest iteration.
"""

from __future__ import annotations

from concurrent.futures import Executor

import numpy as np

from slidepuzzle import _clock
from slidepuzzle._frame import neighbours
from slidepuzzle._kernels.pattern_opening import MAX_BOUND
from slidepuzzle._layout import END
from slidepuzzle._options import Array
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.search.checkpoint import Checkpoint, Unfinished
from slidepuzzle.search.limits import Run
from slidepuzzle.search.pattern_tree import Tree, borrow
from slidepuzzle.search.planning import Plan, Side, choose_views, estimate, sample_size
from slidepuzzle.search.subtrees import Iteration, Problem
from slidepuzzle.tables import tiers
from slidepuzzle.tables.automaton import default_depth
from slidepuzzle.tables.partitions import Partition
from slidepuzzle.tables.tiers import Tier
from slidepuzzle.tables.views import load_tables, load_views, seconds_to_load

_ALL_THE_ROOM = 1 << 30
_NODES_A_SUBTREE = 100_000
_FEWEST_SUBTREES, _MOST_SUBTREES = 1000, 60_000
_PLAN_ABOVE_SECONDS = 0.3
_BEAM_ABOVE_CELLS = 16
_BEAM_SHARE = 0.1
_BEAM_SECONDS_A_NODE = 2.5e-7
_NARROWEST_BEAM, _WIDEST_BEAM = 200, 800_000


def prove(
    run: Run, threads: int, executor: Executor | None = None, checkpoint: Checkpoint | None = None
) -> None:
    """Search with whatever tables pay, until ``run.proven``."""
    geometry = run.frame.geometry
    loaded = tiers.strongest_loaded(geometry)
    tier = tiers.worth_loading(loaded.tier if loaded else tiers.tiers(geometry)[0], 0, run.time_left)
    if loaded is None or tier is not loaded.tier:
        with run.loading() as tick:
            loaded = tier.load(tick)
    began = _clock.now()
    with borrow(loaded.views, loaded.automaton) as tree:
        _open(run, tree)
    tiers.record_search(geometry, _clock.now() - began)
    if not run.proven:
        _Deepening(run, loaded.tier, threads, executor, checkpoint).finish()


def prove_with(run: Run, partitions: tuple[Partition, ...], threads: int) -> None:
    """Search with exactly these views, and without a beam, until ``run.proven``."""
    geometry = run.frame.geometry
    tier = Tier("chosen", geometry, tuple(partitions), (), default_depth(geometry))
    with run.loading() as tick:
        held = Side(run.board, False).problem(tier.first, tier.automaton_depth).tree(tick)
    with held as tree:
        _open(run, tree)
    _Deepening(run, tier, threads, None, None).finish()


def _open(run: Run, tree: Tree) -> None:
    def pause() -> None:
        run.prove(tree.bound)
        run.check()

    directions = tree.open(run.frame.labels(run.board._tiles), _ALL_THE_ROOM, run, pause)
    run.prove(tree.bound)
    if directions is not None:
        run.offer(run.frame.moves(directions))
    elif (run.lower_bound - tree.bound) % 2:  # all solutions of a board have one parity
        run.prove(run.lower_bound + 1)


class _Deepening:
    """The iterations after the opening."""

    def __init__(
        self, run: Run, tier: Tier, threads: int, executor: Executor | None, checkpoint: Checkpoint | None
    ) -> None:
        self.run, self.tier, self.threads, self.executor, self.checkpoint = (
            run,
            tier,
            threads,
            executor,
            checkpoint,
        )
        self.side = Side(run.board, False)
        self.problem = self.side.problem(tier.first, tier.automaton_depth)
        self.adapts = tier in tiers.tiers(tier.geometry)
        self.unfinished = checkpoint.unfinished if checkpoint else None
        self.iteration: Iteration | None = None

    def finish(self) -> None:
        run = self.run
        try:
            while not run.proven:
                if run.lower_bound > MAX_BOUND:
                    raise InvalidOptionError(f"pattern databases prove solutions of up to {MAX_BOUND} moves")
                began = run.stats().seconds
                self._iterate()
                tiers.record_search(self.tier.geometry, run.stats().seconds - began)
                self._save(always=True)
        finally:
            self._save(always=True)

    def _iterate(self) -> None:
        run, resumed = self.run, self.unfinished
        bound = resumed.bound if resumed else run.lower_bound
        plan = self._plan(bound)
        if resumed:
            paths = resumed.paths
        else:
            self._find_first(plan, bound)
            if run.proven:
                return
            if (
                run.best is not None and len(run.best) == bound + 4
            ):  # most likely optimal: exhaust only the last
                bound += 2
                plan = self._plan(bound)
            paths = self._split(plan.problem, plan.nodes)
            if paths.ndim == 1:
                return self._keep(paths)
        self.iteration, self.unfinished = Iteration(plan.problem, bound, paths, plan.nodes), None
        path = self.iteration.search(run, self.threads, self.executor, self._save)
        if path is None:
            run.prove(bound + 2)
        else:
            run.offer(self.side.moves(self._descend(plan.problem, path, bound)))
        self.iteration = None

    def _keep(self, directions: Array) -> None:
        self.run.offer(self.side.moves(directions))
        self.run.prove(len(directions))

    def _plan(self, bound: int) -> Plan:
        run, resumed = self.run, self.unfinished
        plan = estimate(self.side, self.problem, bound, sample_size(0))
        if (
            self.adapts
            and (tier := tiers.worth_loading(self.tier, plan.seconds / self.threads, run.time_left))
            != self.tier
        ):
            with run.loading() as tick:
                self.tier = tier.load(tick).tier
            self.side = Side(run.board, False)
            plan = estimate(
                self.side, self.side.problem(tier.first, tier.automaton_depth), bound, sample_size(0)
            )
        if resumed or (self.adapts and plan.seconds > _PLAN_ABOVE_SECONDS):
            sides = [
                Side.of(run.board, inverse) for inverse in ([resumed.inverse] if resumed else [False, True])
            ]
            offers = [(side, self._offer(side, plan.seconds, needed=bool(resumed))) for side in sides]
            sample = sample_size(plan.nodes)
            plans = [choose_views(side, offer, bound, sample, run.check) for side, offer in offers if offer]
            plan = min(plans, key=lambda plan: plan.seconds)
        self.side, self.problem = plan.side, plan.problem
        return plan

    def _offer(self, side: Side, seconds: float, needed: bool) -> Problem | None:
        """One side with this tier's partitions. The inverse has another home, and may need other tables."""
        tier = self.tier
        if side.inverse:
            tier = tiers.tier_named(side.board._goal.frame.geometry, tier.name)
            cost = seconds_to_load(tier.geometry, tier.partitions)
            if not tier.is_allowed():
                tier = tiers.tier_named(tier.geometry, "default")
            if not needed and cost > min(seconds / self.threads, self.run.time_left) / 4:
                return None
            with self.run.loading() as tick:
                load_tables(tier.geometry, tier.partitions, tick)
        return side.problem(tier.partitions, self.tier.automaton_depth)

    def _find_first(self, plan: Plan, bound: int) -> None:
        run = self.run
        if not self.adapts or self.tier.geometry.cells <= _BEAM_ABOVE_CELLS:
            return
        from slidepuzzle.search.pattern_beam import find_within

        width = min(int(plan.seconds * _BEAM_SHARE / _BEAM_SECONDS_A_NODE / bound), _WIDEST_BEAM)
        if width < _NARROWEST_BEAM:
            return
        views = load_views(plan.problem.geometry, plan.problem.partitions[:2])
        within = MAX_BOUND if run.best is None else min(len(run.best) - 2, MAX_BOUND)
        directions = find_within(run, plan.problem.labels, views, within, width)
        if directions is not None:
            run.offer(plan.side.moves(directions))

    def _split(self, problem: Problem, nodes: float) -> Array:
        """Subtrees that cover the tree; or, as one row alone, an optimal solution met on the way."""
        room = int(min(max(nodes / _NODES_A_SUBTREE, _FEWEST_SUBTREES), _MOST_SUBTREES))
        with problem.tree() as tree:
            directions = tree.open(problem.labels, room, self.run, self.run.check)
            return tree.frontier() if directions is None else directions

    def _descend(self, problem: Problem, path: Array, bound: int) -> Array:
        """Nodes carry no path, so search the subtree that holds a solution again, and so on down."""
        beside = neighbours(problem.geometry.rows, problem.geometry.columns)
        labels, directions = problem.labels.copy(), []
        while True:
            for direction in path[path != END].tolist():
                blank = int((labels == problem.geometry.home).argmax())
                labels[[blank, beside[blank, direction]]] = labels[[beside[blank, direction], blank]]
                directions.append(direction)
            problem, left = problem._replace(labels=labels), bound - len(directions)
            paths = self._split(problem, 0)
            if paths.ndim == 1:
                return np.array([*directions, *paths], np.uint8)
            nodes = estimate(self.side, problem, left, sample_size(0)).nodes
            found = Iteration(problem, left, paths, nodes).search(
                self.run, self.threads, self.executor, self._save
            )
            assert found is not None
            path = found

    def _save(self, always: bool = False) -> None:
        if self.checkpoint is not None and (always or self.checkpoint.is_due()):
            going = self.iteration
            unfinished = going and Unfinished(going.bound, self.side.inverse, going.paths[~going.done])
            self.checkpoint.save(unfinished or self.unfinished)
