"""Imports run one way, and only the kernels import Numba."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import slidepuzzle

PACKAGE = Path(slidepuzzle.__file__).parent
LAYERS = [
    "_version progress",
    "errors",
    "_runtime",
    "_model",
    "_text",
    "_tables",
    "_engines",
    "_drawing",
    "_answers _face _labelled moves parity grid board puzzle blocks",
    "heuristics",
    "search",
    "games render lab rl",
    "cli",
    "__init__ __main__ _pyinstaller",
]
LAYER_OF = {name: index for index, names in enumerate(LAYERS) for name in names.split()}
FILES = {".".join(path.relative_to(PACKAGE).with_suffix("").parts): path for path in PACKAGE.rglob("*.py")}


def imports(module):
    """Every module that this one imports, anywhere in it."""
    for node in ast.walk(ast.parse(FILES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            for alias in node.names:
                name = f"{node.module}.{alias.name}"
                short = name.removeprefix("slidepuzzle.")
                yield name if short in FILES or f"{short}.__init__" in FILES else node.module


def own_imports(module):
    return {name.removeprefix("slidepuzzle.") for name in imports(module) if name.startswith("slidepuzzle.")}


def test_no_module_imports_a_later_layer():
    upwards = [
        (module, other)
        for module in FILES
        for other in own_imports(module)
        if LAYER_OF[other.split(".")[0]] > LAYER_OF[module.split(".")[0]]
    ]
    assert not upwards


def test_no_modules_import_each_other_in_a_circle():
    graph = {module.removesuffix(".__init__"): own_imports(module) for module in FILES}
    assert set(TopologicalSorter(graph).static_order()) == set(graph)


@pytest.mark.parametrize("library", ["numba", "llvmlite"])
def test_only_kernels_import_the_compiler(library):
    users = {module for module in FILES for name in imports(module) if name.split(".")[0] == library}
    assert {module for module in users if ".jit." not in module} <= {"_engines.estimates.user_functions"}
