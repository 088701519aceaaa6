"""Kernels are plain functions, compiled."""

import collections
import re
import sys
import tomllib
from pathlib import Path

import numpy as np
import processes
import pytest

from slidepuzzle._runtime.jit.compiler import Kernel
from slidepuzzle._runtime.jit.target import TESTED

Pair = collections.namedtuple("Pair", "array number")


def add_up(pair, scale: float, twice: bool) -> "float":
    total = 0.0
    for row in range(pair.array.shape[0]):
        for column in range(pair.array.shape[1]):
            total += pair.array[row, column] * (row + 1)
    return (total + pair.number) * scale * (2 if twice else 1)


@pytest.mark.parametrize(
    "array", [np.arange(6, dtype=np.uint8).reshape(2, 3), np.arange(12.0).reshape(3, 4).T[::2]]
)
def test_a_kernel_sees_its_arguments_as_python_does(array):
    for arguments in [(Pair(array, np.int32(-7)), 0.5, np.True_), (Pair(array, 2**40), -1.25, False)]:
        assert Kernel(add_up)(*arguments) == add_up(*arguments)


def first_field(pair) -> "int":
    return pair.first


def test_a_named_tuple_whose_fields_have_moved_gets_other_code():
    old, new = (collections.namedtuple("Fields", names) for names in ("first second", "second first"))
    assert [Kernel(first_field)(kind(first=1, second=2)) for kind in (old, new)] == [1, 1]


def key(before="", **environment):
    code = f"""
        import llvmlite.binding as llvm, slidepuzzle._version
        {before}
        from slidepuzzle._runtime.jit import cache
        print(cache._platform())
    """
    return processes.run(code, **environment)


OTHER_NAME = "llvm.get_host_cpu_name = lambda: 'other'"
OTHER_FEATURES = "llvm.get_host_cpu_features = lambda: llvm.FeatureMap(other=True)"


def test_the_key_holds_the_version_the_settings_and_the_processor():
    changes = ["", "slidepuzzle._version.__version__ = '9'", OTHER_NAME, OTHER_FEATURES]
    keys = [*map(key, changes), key(NUMBA_OPT=0), key(NUMBA_CPU_NAME="named")]
    assert len(set(keys)) == len(keys)
    assert key() == keys[0]


def test_a_processor_that_llvm_has_no_name_for_keeps_its_features():
    unknown = "llvm.get_host_cpu_name = lambda: 'generic'"
    assert key(unknown) != key(f"{unknown}; {OTHER_FEATURES}")


@pytest.mark.parametrize(
    "named", [{"NUMBA_CPU_NAME": "generic"}, {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": "+avx2"}]
)
def test_a_named_processor_has_one_key_on_every_host(named):
    assert key(**named) == key(f"{OTHER_NAME}; {OTHER_FEATURES}", **named)


def refusal(before, cache):
    code = f"""
        {before}
        from slidepuzzle.cli import main
        main(["solve", *["15 14 1 6/9 11 4 12/0 10 7 3/13 8 5 2"] * 3])
    """
    process = processes.start(code, SLIDEPUZZLE_CACHE_DIR=cache)
    (line,) = process.communicate()[1].splitlines()
    assert process.returncode == 2
    return line


@pytest.mark.parametrize(
    "change",
    [
        "from numba.core import codegen; del codegen.JITCodeLibrary",
        "from numba.core import compiler; del compiler.compile_extra",
        "import llvmlite.binding; del llvmlite.binding.create_mcjit_compiler",
        "import sys; sys.modules['numba'] = None",
    ],
)
def test_a_numba_that_has_changed_gives_one_line_with_the_cure(change, tmp_path):
    assert re.search(r'cannot compile with numba .*pip install .*"numba>=', refusal(change, tmp_path))


def test_the_cure_names_the_versions_that_are_required():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert set(TESTED) <= set(project["project"]["dependencies"])


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's PR_SET_MDWE")
def test_where_memory_may_not_be_executable_the_error_says_so(tmp_path):
    forbid = "import ctypes; refused = ctypes.CDLL(None).prctl(65, *map(ctypes.c_ulong, (1, 0, 0, 0)))"
    if processes.run(f"{forbid}; print(refused)") != "0":
        pytest.skip("this kernel cannot forbid it")
    assert "may not make memory executable" in refusal(forbid, tmp_path)


def test_with_bounds_checks_an_index_out_of_range_ends_the_process(tmp_path):
    code = """
        import numpy as np
        from slidepuzzle._runtime.jit.compiler import Kernel

        def item(array, index):
            return array[index]

        def twice(array, index) -> "int":
            return 2 * item(array, index)

        for index in (2, 3):
            print(Kernel(twice)(np.arange(9)[:3], index), flush=True)
    """
    assert processes.run(code, SLIDEPUZZLE_CACHE_DIR=tmp_path).split() == ["4", "6"]
    checked = processes.start(code, SLIDEPUZZLE_CACHE_DIR=tmp_path, NUMBA_BOUNDSCHECK=1)
    assert checked.communicate()[0].split() == ["4"]
    assert checked.returncode
