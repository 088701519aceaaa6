"""Compile a function and its callees, with Numba, into an object file that stands alone.

Numba's dispatchers optimise and assemble each small function, and again in each caller. Here every function
is only lowered to LLVM's language, and the whole is optimised once, which takes less than half the time.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator
from functools import cache
from types import CellType, FunctionType
from typing import Any

import numba
from llvmlite import binding as llvm
from llvmlite import ir
from numba import types
from numba.core import codegen, compiler, config, registry
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing import templates

from slidepuzzle._runtime.jit import lanes_lowering, lowering
from slidepuzzle._runtime.jit.intrinsics import Intrinsic
from slidepuzzle._runtime.jit.target import processor

_WORD = ir.IntType(64)
_SCALARS = {bool: types.boolean, int: types.int64, float: types.float64}
# The fields of NumPy's PyArrayObject, in pointers from the end of the object header. They are in its ABI.
_DATA, _SHAPE, _STRIDES = 0, 2, 3


def compile_object(
    function: Callable[..., Any], kinds: tuple[Any, ...] | None, returns_float: bool, entry: str
) -> bytes:
    """An object file with one C function, ``entry``.

    That takes the address of the words that hold arguments of these ``kinds``; or, with None, plain int64s.
    """
    with global_compiler_lock, _jit_enabled():
        context = registry.cpu_target.target_context
        context.refresh()
        arguments = tuple(map(_type_of, kinds or (int,) * function.__code__.co_argcount))
        lowered = _lower(function, arguments)
        result = types.float64 if returns_float else types.int64
        library = _Unoptimised(context.codegen(), entry)
        library.add_ir_module(_entry_module(lowered, library, result, entry, packed=kinds is not None))
        library.add_linking_library(lowered.library)
        return _assemble(library, entry)


@contextlib.contextmanager
def _jit_enabled() -> Iterator[None]:
    """Kernels cannot run as Python, so NUMBA_DISABLE_JIT is set aside."""
    disabled, config.DISABLE_JIT = config.DISABLE_JIT, False
    try:
        yield
    finally:
        config.DISABLE_JIT = disabled


class _Unoptimised(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A library that only collects LLVM code."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def linked(self) -> Any:
        """One module with this library and all that it calls."""
        module, waiting, seen = self._final_module, list(self._linking_libraries), set()
        for library in waiting:
            if library not in seen:
                seen.add(library)
                if isinstance(library, _Unoptimised):
                    waiting += library._linking_libraries
                    module.link_in(library._final_module, preserve=True)
        for library in dict.fromkeys(waiting):  # Numba's own, which are dropped unless they are called
            if not isinstance(library, _Unoptimised):
                module.link_in(library._get_module_for_linking(), preserve=True)
        return module


@cache
def _lower(function: FunctionType, arguments: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.forceinline = flags.no_rewrites = True
    flags.nrt = flags.boundscheck = False
    flags.error_model = "numpy"
    names = function.__globals__
    used = {name: _for_numba(names[name]) for name in function.__code__.co_names if name in names}
    cells = tuple(CellType(_for_numba(cell.cell_contents)) for cell in function.__closure__ or ())
    copy = FunctionType(function.__code__, names | used, closure=cells)
    target = registry.cpu_target
    library = _Unoptimised(target.target_context.codegen(), function.__name__)
    return compiler.compile_extra(
        target.typing_context, target.target_context, copy, arguments, None, flags, {}, library
    )


def _for_numba(value: object) -> object:
    if isinstance(value, Intrinsic):
        return (vars(lowering) | vars(lanes_lowering))[value.name]
    return _callee(value) if isinstance(value, FunctionType) else value


@cache
def _callee(function: FunctionType) -> object:
    """What Numba sees in place of a plain function: it is lowered for the types of each call."""

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lowered = _lower(function, signature.args)
        context.add_linking_libs([lowered.library])
        return _call(context, builder, lowered, signature, values)

    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = call

        def generic(self, arguments: Any, _: Any) -> Any:
            return _lower(function, tuple(map(types.unliteral, arguments))).signature

    class Callee:
        _numba_type_ = types.Function(Template)

    registry.cpu_target.target_context.insert_func_defn([(call, call, (types.VarArg(types.Any),))])
    return Callee()


def _call(context: Any, builder: Any, lowered: Any, signature: Any, values: Any) -> Any:
    """A kernel cannot raise. So under NUMBA_BOUNDSCHECK=1, an index out of range ends the process."""
    status, value = context.call_internal_no_propagate(builder, lowered.fndesc, signature, values)
    if config.BOUNDSCHECK:
        with builder.if_then(status.is_error, likely=False):
            builder.call(
                builder.module.declare_intrinsic("llvm.trap", fnty=ir.FunctionType(ir.VoidType(), [])), []
            )
    return value


def _type_of(kind: Any) -> Any:
    if kind in _SCALARS:
        return _SCALARS[kind]
    if len(kind) == 2:
        return types.BaseTuple.from_types([_type_of(field) for field in kind[1]], kind[0])
    dtype, dimensions, contiguous = kind
    return types.Array(numba.from_dtype(dtype), dimensions, "C" if contiguous else "A")


def _entry_module(lowered: Any, library: Any, result: Any, name: str, *, packed: bool) -> Any:
    context, signature = lowered.target_context, lowered.signature
    module = library.create_ir_module(name)
    parameters = [_WORD.as_pointer()] if packed else [_WORD] * len(signature.args)
    entry = ir.Function(module, ir.FunctionType(context.get_value_type(result), parameters), name)
    builder = ir.IRBuilder(entry.append_basic_block())
    values = entry.args
    if packed:
        words = (builder.load(builder.gep(entry.args[0], [_WORD(at)]), align=1) for at in itertools.count())
        values = [_unpack(context, builder, kind, words) for kind in signature.args]
    value = _call(context, builder, lowered, signature, values)
    builder.ret(context.cast(builder, value, signature.return_type, result))
    return module


def _unpack(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(builder, kind, [_unpack(context, builder, field, words) for field in kind])
    word = next(words)
    if kind == types.boolean:
        return builder.icmp_unsigned("!=", word, _WORD(0))
    if not isinstance(kind, types.Array):
        return builder.bitcast(word, context.get_value_type(kind))

    def word_at(address: Any, index: int) -> Any:
        return builder.load(builder.inttoptr(builder.add(address, _WORD(8 * index)), _WORD.as_pointer()))

    fields = builder.add(word, _WORD(object.__basicsize__))
    shape, strides = (
        [word_at(word_at(fields, at), axis) for axis in range(kind.ndim)] for at in (_SHAPE, _STRIDES)
    )
    array = context.make_array(kind)(context, builder)
    data = builder.inttoptr(word_at(fields, _DATA), array.data.type)
    size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None)
    return array._getvalue()


def _assemble(library: Any, entry: str) -> bytes:
    module = library.linked()
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != entry:
            value.linkage = "internal"
    # Quicker than Numba's own passes. Kernels gain nothing from vectorisers, but up to 15% from unrolling.
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = options.slp_vectorization = False
    machine = processor().machine()
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    needed = [
        each.name for each in module.functions if each.is_declaration and not each.name.startswith("llvm.")
    ]
    if needed:
        raise TypeError(
            f"a kernel may not allocate or call libraries, but this one needs {', '.join(needed)}"
        )
    return bytes(machine.emit_object(module))
