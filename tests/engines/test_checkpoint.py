"""A checkpoint lets the same call go on, and is never trusted or changed when something is wrong with it."""

import contextlib
import contextvars
import dataclasses
import errno
import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fakes
import oracles
import processes
import pytest
from hypothesis import given
from hypothesis import strategies as st

import slidepuzzle as sp
from slidepuzzle import lab
from slidepuzzle._engines.proof.checkpoint import Checkpoint, _checksum, open_checkpoint
from slidepuzzle._engines.tuning import Tuning
from slidepuzzle._runtime import clock
from slidepuzzle._tables.tiers import Tier

SAMPLE = Path(__file__).parents[1] / "data" / "checkpoint-1.json"
KORF = lab.suite("korf100")
BOARD, LENGTH = KORF[0], KORF.lengths[0]  # the sample's board
HARD, HARD_LENGTH = KORF[87], KORF.lengths[87]


def state_of(path):
    return json.loads(path.read_text())["state"]


def test_a_search_that_is_stopped_again_and_again_ends_optimal_and_repeats_little(tmp_path):
    whole = fakes.solve(HARD, tuning=fakes.SPLIT_EARLY, threads=2).stats.expanded
    path, solution, stops = tmp_path / "proof.json", None, 0
    while solution is None:
        try:
            solution = fakes.solve(
                HARD, tuning=fakes.SPLIT_EARLY, checkpoint=path, threads=2, node_limit=whole // 6
            )
        except sp.SearchLimitError:
            stops += 1
            assert state_of(path)["lower_bound"] <= HARD_LENGTH
            assert stops < 20
    assert stops > 0
    assert (solution.length, solution.optimal) == (HARD_LENGTH, True)
    again = fakes.solve(HARD, tuning=fakes.SPLIT_EARLY, checkpoint=path)
    assert (again, again.stats.expanded) == (solution, 0)


def test_the_same_call_goes_on_after_a_kill(tmp_path):
    path = tmp_path / "proof.json"
    code = f"""
        import slidepuzzle as sp
        from slidepuzzle import lab
        from slidepuzzle._engines.proof import checkpoint
        from slidepuzzle._tables import selection
        checkpoint.SAVE_EVERY = 0.05
        selection.shared.budget = lambda *_: 0
        solution = sp.solve(lab.suite("antipodes17")[0], checkpoint={str(path)!r}, threads=2)
        print(solution.length, solution.optimal)
    """
    victim = processes.start(code)
    while not (path.exists() and (state_of(path)["iteration"] or {}).get("bound") == 78):
        assert victim.poll() is None
        time.sleep(0.02)
    victim.kill()
    victim.communicate()
    assert processes.run(code) == "80 True"


def test_a_checkpoint_of_version_1_opens_and_its_subtrees_hold_the_solution(tmp_path):
    assert state_of(SAMPLE)["iteration"]["inverse"]
    assert state_of(SAMPLE)["iteration"]["bound"] == LENGTH
    solution = sp.solve(BOARD, checkpoint=shutil.copy(SAMPLE, tmp_path))
    assert oracles.solves(BOARD, solution.moves)
    assert (solution.length, solution.optimal) == (LENGTH, True)


@pytest.mark.parametrize(
    ("board", "change", "cause"),
    [
        (HARD, lambda text: text, "another board"),
        (sp.Board(BOARD, goal=HARD.tiles), lambda text: text, "another board or goal"),
        (BOARD, lambda text: text[:-30], "damaged"),
        (BOARD, lambda text: "", "damaged"),
        (BOARD, lambda text: text.replace('"lower_bound": 57', '"lower_bound": 59'), "checksum"),
        (BOARD, lambda text: text.replace('"version": 1', '"version": 2'), "version 2"),
        (BOARD, lambda text: '{"notes": 1}', "not a checkpoint"),
        (BOARD, lambda text: "[" * 100_000, "not a checkpoint"),
    ],
)
def test_a_wrong_file_is_refused_and_left_untouched(tmp_path, board, change, cause):
    path = tmp_path / "proof.json"
    path.write_text(text := change(SAMPLE.read_text()))
    with pytest.raises(sp.FileFormatError, match=cause):
        sp.solve(board, checkpoint=path)
    assert path.read_text() == text


def test_a_path_that_cannot_be_written_fails_before_the_search(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"proof\.json'"):
        sp.solve(HARD, checkpoint=tmp_path / "missing" / "proof.json", progress=pytest.fail)


def in_short_runs(board, path, most, **limits):
    """The solution, and the number of runs that it took."""
    for runs in range(1, most + 1):
        with contextlib.suppress(sp.SearchLimitError):
            return fakes.solve(board, checkpoint=path, threads=1, **limits), runs
    pytest.fail(f"no proof in {most} runs")


def test_runs_shorter_than_the_opening_or_a_subtree_finish(tmp_path):
    whole = fakes.solve(BOARD, threads=1).stats.expanded
    solution, runs = in_short_runs(
        BOARD, tmp_path / "proof.json", 300, node_limit=whole // 10, tuning=Tuning(fewest_subtrees=4)
    )
    assert runs > 1
    assert oracles.solves(BOARD, solution.moves)
    assert (solution.length, solution.optimal) == (LENGTH, True)


def test_the_strategy_and_finished_beams_are_kept(tmp_path):
    class Stopping(ThreadPoolExecutor):
        """Ends a run where its iteration would begin."""

        def submit(self, *_):
            raise KeyboardInterrupt

    def run():
        tuning = fakes.SPLIT_EARLY._replace(beam_widths=(0,), **changes)
        with pytest.raises(KeyboardInterrupt):
            fakes.solve(lab.suite("korf_felner50")[9], checkpoint=path, executor=Stopping(), tuning=tuning)
        return state_of(path)["preparation"]

    path, changes = tmp_path / "proof.json", {}
    first = run()
    assert first["beams"] == 2
    changes = {"sampling_share": None}  # to choose again would raise
    assert (run()["ranking"], run()["beams"]) == (first["ranking"], 2)


def test_runs_that_end_in_the_cheapest_tables_finish(tmp_path):
    class Slow(Tier):
        def load(self, check, threads=1):
            if not loaded:
                late.skipped += 1000
                check(0.5)
                loaded.append(self)
            return super().load(check)

    class SlowFirst(fakes.FirstTier):
        def for_proof(self, ladder, *_):
            return Slow(*vars(dataclasses.replace(ladder[0])).values())

    class Late(clock.Clock):
        skipped = 0

        def now(self):
            return super().now() + self.skipped

    def runs():
        clock.use(late)
        return in_short_runs(BOARD, tmp_path / "proof.json", 5, time_limit=100, tables=SlowFirst())

    late, loaded = Late(), []
    solution, count = contextvars.Context().run(runs)
    assert (solution.length, solution.optimal) == (LENGTH, True)
    assert count >= 4


def test_a_second_search_on_one_file_is_refused_until_the_first_ends(tmp_path):
    path = tmp_path / "proof.json"
    code = f"""
        import slidepuzzle as sp
        try:
            sp.solve(sp.Board.random(3, rng=0), checkpoint={str(path)!r})
        except sp.InvalidOptionError as error:
            print(error)
    """
    with open_checkpoint(path, fakes.run_of(BOARD)):
        before = path.read_bytes()
        assert f"{path} is in use by another search" in processes.run(code)
        with pytest.raises(sp.InvalidOptionError, match="in use"):
            sp.solve(BOARD, checkpoint=path)
        assert path.read_bytes() == before
    assert sp.solve(BOARD, checkpoint=path).length == LENGTH


@pytest.mark.parametrize("exists", [False, True])
def test_a_failed_write_warns_once_with_the_path_and_the_proof_goes_on(monkeypatch, tmp_path, exists):
    path, fsync = tmp_path / "proof.json", os.fsync
    if exists:
        shutil.copy(SAMPLE, path)

    def full_disk(file):
        fsync(file)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.warns(RuntimeWarning, match=r"proof\.json \(No space left") as caught:
        solution = sp.solve(BOARD, checkpoint=path)
    assert (solution.length, solution.optimal, len(caught)) == (LENGTH, True, 1)
    assert path.read_bytes() == SAMPLE.read_bytes() if exists else not path.exists()


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("0123 ULDRx", max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)


@given(
    st.sampled_from(
        ["lower_bound", "best", "iteration", "bound", "inverse", "share", "subtrees", "preparation"]
    ),
    json_values,
    st.binary(),
)
def test_only_our_own_errors_come_out_of_a_checkpoint(tmp_path_factory, key, value, junk):
    document = json.loads(SAMPLE.read_text())
    state = document["state"]
    (state if key in state else state["iteration"])[key] = value
    document["checksum"] = _checksum(state)
    path = tmp_path_factory.getbasetemp() / "fuzzed.json"
    for data in (json.dumps(document).encode(), junk):
        path.write_bytes(data)
        with contextlib.suppress(sp.FileFormatError):
            Checkpoint(path, fakes.run_of(BOARD))
        assert path.read_bytes() == data
