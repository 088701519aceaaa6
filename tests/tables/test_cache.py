"""Whatever happens to the cache of tables and kernels, the answer is right."""

import errno
import os
import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import processes
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import slidepuzzle as sp
from slidepuzzle._model.cells import Geometry
from slidepuzzle._runtime import storage
from slidepuzzle._runtime.checks import no_check
from slidepuzzle._tables import store
from slidepuzzle._tables.automaton import automaton
from slidepuzzle._tables.patterns.pattern import orient
from slidepuzzle._tables.tiers import Tier
from slidepuzzle.cli import main

SAMPLES = Path(__file__).parents[1] / "data" / "tables-1"
SOLVE = """
    import slidepuzzle as sp
    solution = sp.solve(sp.Board.parse("15 14 1 6/9 11 4 12/0 10 7 3/13 8 5 2"))
    assert solution.optimal and solution.board.apply(solution.moves).is_solved()
    print(solution.length)
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache."""
    monkeypatch.setenv("SLIDEPUZZLE_CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    """A cache that two cold processes filled at the same time."""
    folder = tmp_path_factory.mktemp("filled")
    racers = [processes.start(SOLVE, SLIDEPUZZLE_CACHE_DIR=folder) for _ in range(2)]
    assert [processes.finish(racer) for racer in racers] == ["52", "52"]
    return folder


def stamps(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("*/*") if path.suffix != ".lock"}


def test_a_warm_process_compiles_and_builds_nothing(filled):
    before = stamps(filled)
    assert {Path(name).suffix for name in before} == {".table", ".kernel"}
    assert processes.run(SOLVE, SLIDEPUZZLE_CACHE_DIR=filled) == "52"
    assert stamps(filled) == before


def test_truncated_and_corrupted_tables_and_kernels_are_made_again(filled, tmp_path):
    folder = shutil.copytree(filled, tmp_path / "cache")
    for number, path in enumerate(sorted([*folder.glob("*/*.table"), *folder.glob("*/*.kernel")])):
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 0xFF
        path.write_bytes(data if number % 2 else data[: len(data) // 3])
    assert processes.run(SOLVE, SLIDEPUZZLE_CACHE_DIR=folder) == "52"
    for path in filled.glob("*/*.table"):
        assert (folder / "tables" / path.name).read_bytes() == path.read_bytes()


def test_a_process_killed_while_it_holds_the_lock_and_writes_blocks_nobody(filled, tmp_path):
    shutil.copytree(filled / "kernels", tmp_path / "kernels")
    stall = """
    import os, time
    os.replace = lambda *paths: (print("writing", flush=True), time.sleep(300))
    """
    victim = processes.start(stall + SOLVE, SLIDEPUZZLE_CACHE_DIR=tmp_path)
    assert victim.stdout.readline() == "writing\n"
    waiter = processes.start(SOLVE, SLIDEPUZZLE_CACHE_DIR=tmp_path)
    victim.kill()
    victim.communicate()
    assert processes.finish(waiter) == "52"
    assert not list(tmp_path.glob("*/*.partial"))


def test_a_cache_that_cannot_be_written_and_a_generic_processor_give_the_right_answer(tmp_path):
    (tmp_path / "file").touch()  # unlike a mode, this stops root too
    environment = {"SLIDEPUZZLE_CACHE_DIR": tmp_path / "file" / "cache", "NUMBA_CPU_NAME": "generic"}
    assert processes.run(SOLVE, **environment) == "52"


def test_a_full_disk_gives_the_table_a_warning_and_no_stray_file(cache, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(storage.os, "replace", fail)
    with pytest.warns(RuntimeWarning, match="No space left.*SLIDEPUZZLE_CACHE_DIR"):
        assert store.fetch("numbers", lambda _: np.arange(5), np.int64).tolist() == [0, 1, 2, 3, 4]
    assert stamps(cache) == {}


def test_an_interrupted_build_leaves_nothing_and_can_be_repeated(cache):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        automaton(3, 3, 5, interrupt)  # a depth that nothing else loads
    assert stamps(cache) == {}
    assert automaton(3, 3, 5).size > 0


def test_tables_stored_in_format_1_open_and_equal_fresh_ones():
    pattern, _ = orient(Geometry(3, 3, 0), (1, 2, 4, 5))
    fresh = {pattern.name: pattern.table(no_check), "automaton-3x3-6": automaton(3, 3, 6)}
    for name, table in fresh.items():
        assert storage.read_container(SAMPLES / f"{name}.table", name).tobytes() == table.tobytes()


@given(st.data())
def test_a_changed_table_file_is_never_accepted(tmp_path_factory, data):
    original = (SAMPLES / "automaton-3x3-6.table").read_bytes()
    at = data.draw(st.integers(0, 48) | st.integers(0, len(original)))
    changed = original[:at] + data.draw(st.binary(max_size=8)) + original[at + data.draw(st.integers(0, 8)) :]
    path = tmp_path_factory.getbasetemp() / "changed.table"
    path.write_bytes(changed)
    assert (storage.read_container(path, "automaton-3x3-6") is None) == (changed != original)
    assert storage.read_container(path, "automaton-3x3-8") is None


def test_the_tables_command_lists_damage_and_clears_only_its_own_files(cache):
    shutil.copytree(SAMPLES, cache / "tables")
    (cache / "tables" / "broken.table").write_text("junk")
    (cache / "tables" / "notes.txt").write_text("mine")
    lines = CliRunner().invoke(main, ["tables", "list"]).output.splitlines()
    assert ["damaged" in line for line in lines] == [False, True, False, False]
    assert lines[-1].startswith("3 tables")
    assert CliRunner().invoke(main, ["tables", "clear"]).exit_code == 0
    assert list(stamps(cache)) == ["notes.txt"]


def test_the_tables_command_builds_or_says_why_it_cannot(tmp_path):
    assert CliRunner().invoke(main, ["tables", "build", "2x5"]).exit_code == 0
    assert "patterns-5x2" in CliRunner().invoke(main, ["tables", "list"]).output
    (tmp_path / "file").touch()
    code = "from slidepuzzle.cli import main; main(['tables', 'build', '2x5'])"
    process = processes.start(code, SLIDEPUZZLE_CACHE_DIR=tmp_path / "file")
    assert process.communicate()[1].startswith("slidepuzzle: cannot store tables")
    assert process.returncode == 2


def test_the_tables_command_compiles_every_kernel_but_that_for_jitted_functions():
    code = """
    import gc, pkgutil
    import slidepuzzle
    from slidepuzzle._runtime.jit import compiler
    from slidepuzzle.cli import main

    linked, link = set(), compiler.Kernel._link
    compiler.Kernel._link = lambda kernel, arguments: linked.add(kernel) or link(kernel, arguments)
    main(["tables", "build"], standalone_mode=False)
    for module in pkgutil.walk_packages(slidepuzzle.__path__, "slidepuzzle."):
        if module.name.endswith("kernel"):
            __import__(module.name)
    kernels = {each for each in gc.get_objects() if type(each) is compiler.Kernel}
    print(*(each.function.__name__ for each in kernels - linked))
    """
    builders = {"expand_layer", "record_layer", "settle", "spread"}  # not needed if the tables are there
    assert set(processes.run(code).splitlines()[-1].split()) - builders == {"measure_jitted"}


def test_a_user_without_a_home_gets_answers_and_one_warning_and_no_files(tmp_path):
    code = f"""
    import os, platformdirs
    def homeless(*_):
        raise RuntimeError("could not determine the home directory")
    os.chdir({str(tmp_path)!r})
    platformdirs.user_cache_path = homeless
    import slidepuzzle as sp
    print(sp.heuristics.walking_distance("1 2 3/4 5 6/0 7 8"))
    """
    output, errors = processes.start(code, SLIDEPUZZLE_CACHE_DIR="").communicate()
    assert output.strip() == "2"
    assert errors.count("cannot store tables or kernels without a home folder") == 1
    assert not list(tmp_path.iterdir())


def test_storing_drops_what_no_install_has_used_for_long_and_keeps_to_a_size(tmp_path, monkeypatch):
    monkeypatch.setenv("SLIDEPUZZLE_CACHE_DIR", str(tmp_path))
    monkeypatch.setitem(storage.MOST_BYTES, "kernels", 2500)
    days_idle = {
        "tables/other-install.table": 20,
        "tables/read-today.table": 90,
        "tables/notes.txt": 90,
        "tables/being-built.table.0123.partial": 0,
        "kernels/a.kernel": 1,
        "kernels/b.kernel": 2,
    }
    dropped = {"kernels/c.kernel": 3, "tables/old.table": 40, "tables/killed.table.0123.partial": 1}
    for name in days_idle | dropped:
        storage.write_container(tmp_path / name, "key", np.zeros(1000, np.uint8))
    for name, days in (days_idle | dropped).items():
        os.utime(tmp_path / name, (time.time() - days * 86400,) * 2)
    if (tmp_path / "tables/old.table").stat().st_atime > time.time() - 86400:
        pytest.skip("this system does not let times of access be set")
    storage.read_container(tmp_path / "tables/read-today.table", "key")
    storage.write_container(tmp_path / "tables/new.table", "key", np.zeros(1, np.uint8))
    left = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("*/*")}
    assert left == {*days_idle, "tables/new.table"}


@pytest.mark.parametrize(
    ("probe", "words"),
    [("tiers.free_memory", "MB of memory, and 50 MB are free"), ("store.free_bytes", "50 MB free")],
)
def test_large_tables_are_refused_at_once_and_never_built_unasked_without_room(
    cache, monkeypatch, probe, words
):
    monkeypatch.setattr(f"slidepuzzle._tables.{probe}", lambda: 50_000_000)
    with pytest.raises(sp.InvalidOptionError, match=f"the large tables need .*{words}"):
        sp.prepare((4, 5), tables="large")
    assert stamps(cache) == {}
    table = SimpleNamespace(name="absent", table_bytes=200e6)
    assert not Tier("large", None, SimpleNamespace(tables=lambda _: [table])).is_allowed()
