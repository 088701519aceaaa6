"""Every way to save keeps a file's mode, and writes through pipes and descriptors."""

import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

import slidepuzzle as sp
from slidepuzzle._runtime.files import replacing
from slidepuzzle.cli import bench, render

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="modes and named pipes are POSIX's")

BOARD = sp.Board.parse("1 2/0 3")


def run(command, *arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)))
    assert result.exit_code == 0, result.output


WRITERS = {
    "game.json": (b"{", lambda path: sp.games.Fifteen(BOARD).save(path)),
    "report.json": (b"{", lambda path: sp.lab.compare(sp.heuristics.manhattan, [BOARD]).save(path)),
    "bench.csv": (b"heur", lambda path: run(bench.command, "2", "--count", 1, "-H", "manhattan", "-o", path)),
    "board.png": (b"\x89PNG", lambda path: sp.render.png(BOARD, path)),
    "board.gif": (b"GIF", lambda path: sp.render.gif(sp.solve(BOARD), path)),
    "board.svg": (b"<svg", lambda path: run(render.command, BOARD.format(), "-o", path)),
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("mode", [0o600, 0o664])
@posix_only
def test_saving_over_a_file_keeps_its_mode(tmp_path, name, mode):
    (head, write), path = WRITERS[name], tmp_path / name
    path.touch()
    path.chmod(mode)
    write(path)
    assert stat.S_IMODE(path.stat().st_mode) == mode
    assert path.read_bytes().startswith(head)


@pytest.mark.parametrize("name", WRITERS)
@posix_only
def test_a_named_pipe_is_written_through(tmp_path, name):
    (head, write), path = WRITERS[name], tmp_path / name
    os.mkfifo(path)
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader, ThreadPoolExecutor(1) as pool:
        os.set_blocking(reader.fileno(), True)
        with path.open("wb"):  # so that the reader does not meet the end too soon
            received = pool.submit(reader.read)
            write(path)
        assert received.result().startswith(head)
    assert path.is_fifo()


def test_a_new_file_has_the_usual_mode(tmp_path):
    (tmp_path / "plain").touch()
    sp.games.Fifteen(BOARD).save(tmp_path / "saved")
    assert (tmp_path / "saved").stat().st_mode == (tmp_path / "plain").stat().st_mode


@posix_only
def test_standard_output_is_appended_to_where_the_shell_appends(tmp_path):
    log = tmp_path / "log"
    log.write_text("before\n")
    script = "import slidepuzzle as sp; sp.games.Fifteen.shuffled(2).save('/dev/stdout'); print('after')"
    with log.open("ab") as output:
        subprocess.run([sys.executable, "-c", script], stdout=output, check=True, timeout=120)
    assert log.read_text().startswith("before\n{")
    assert log.read_text().endswith("after\n")


def test_a_failed_write_names_the_file_and_keeps_the_old_one(tmp_path):
    path = tmp_path / "kept"
    path.write_text("old")
    with pytest.raises(OSError, match="kept"), replacing(path):
        raise OSError(27, "File too large")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
