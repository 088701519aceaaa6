"""The type and the LLVM code of each operation in ``lanes``.

It uses LLVM's generic vectors, so one source serves every processor.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model, type_callable

from slidepuzzle._runtime.jit.lanes import FEWEST_LANES, MOST_LANES
from slidepuzzle._runtime.jit.lowering import emit_prefetch
from slidepuzzle._runtime.jit.target import processor

_FEATURES = processor().features
LANES = MOST_LANES if "+avx512f" in _FEATURES else FEWEST_LANES
VECTOR = 4 * LANES

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_INT32, LANES)
# Its own inverse. With it no word crosses the middle of a vector, which is slow with AVX2.
_PAIR_ORDER = range(LANES) if LANES == MOST_LANES else (0, 1, 4, 5, 2, 3, 6, 7)
_KEPT_FIRST = bytes(
    lane for keep in range(256) for kept in (1, 0) for lane in range(8) if keep >> lane & 1 == kept
)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _at(builder: Any, address: Any, kind: Any, offset: Any = None) -> Any:
    """A pointer. LLVM folds an offset into the instruction only if it is added to a pointer."""
    pointer = builder.inttoptr(address, cgutils.voidptr_t)
    return builder.bitcast(pointer if offset is None else builder.gep(pointer, [offset]), kind.as_pointer())


def _joined(builder: Any, items: list[Any]) -> Any:
    vector = ir.VectorType(items[0].type, len(items))(ir.Undefined)
    for index, item in enumerate(items):
        vector = builder.insert_element(vector, item, _INT32(index))
    return vector


def _picked(builder: Any, first: Any, second: Any, indexes: Any) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INT32, len(indexes))(list(indexes)))


def _converted(context: Any, builder: Any, value: Any, kind: Any, wanted: Any) -> Any:
    if wanted != _LANES or kind == _LANES:
        return context.cast(builder, value, kind, wanted)
    one = _joined(builder, [context.cast(builder, value, kind, types.uint32)])
    return _picked(builder, one, one, [0] * LANES)


def _define(function: Callable[..., Any], emit: Callable[..., Any]) -> None:
    def typer(left: Any, right: Any) -> Any:
        return _LANES if _LANES in (left, right) else None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(
            builder,
            *(_converted(context, builder, *each, _LANES) for each in zip(args, signature.args, strict=True)),
        )

    type_callable(function)(lambda _: typer)
    for sides in ((_Lanes, _Lanes), (_Lanes, types.Integer), (types.Integer, _Lanes)):
        lower_builtin(function, *sides)(generate)


for _function, _emit in {
    operator.add: ir.IRBuilder.add,
    operator.sub: ir.IRBuilder.sub,
    operator.and_: ir.IRBuilder.and_,
    operator.or_: ir.IRBuilder.or_,
    operator.xor: ir.IRBuilder.xor,
    operator.lshift: ir.IRBuilder.shl,
    operator.rshift: ir.IRBuilder.lshr,
    operator.mul: ir.IRBuilder.mul,
}.items():
    _define(_function, _emit)


def _operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make an intrinsic of ``emit(context, builder, *values)``. A number is taken for a vector too."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            values = (
                _converted(context, builder, *each)
                for each in zip(args, signature.args, parameters, strict=True)
            )
            value = emit(context, builder, *values)
            return context.get_dummy_value() if result == types.void else value

        def call() -> None:
            """Stands for the operation in Numba's tables."""

        class Template(templates.AbstractTemplate):  # type: ignore[misc]
            key = call

            def generic(self, arguments: Any, _: Any) -> Any:
                return result(*map(types.unliteral, arguments))

        lower_builtin(call, types.VarArg(types.Any))(generate)
        return SimpleNamespace(_numba_type_=types.Function(Template))

    return define


@_operation(_LANES, types.int64)
def load(_: Any, builder: Any, column: Any) -> Any:
    return builder.load(_at(builder, column, _VECTOR), align=1)


@_operation(types.void, types.int64, _LANES)
def store(_: Any, builder: Any, column: Any, lanes: Any) -> None:
    builder.store(lanes, _at(builder, column, _VECTOR), align=1)


@_operation(types.void, types.int64, _LANES, _LANES)
def store_pairs(_: Any, builder: Any, column: Any, low: Any, high: Any) -> None:
    pairs = _picked(builder, low, high, [half + lane for lane in range(LANES) for half in (0, LANES)])
    builder.store(pairs, _at(builder, column, pairs.type), align=1)


@_operation(types.void, types.int64, _LANES, _LANES, _LANES)
def store_addresses(_: Any, builder: Any, column: Any, low: Any, high: Any, offsets: Any) -> None:
    low = builder.add(low, offsets)
    high = builder.sub(high, builder.sext(builder.icmp_unsigned("<", low, offsets), _VECTOR))
    pairs = _picked(builder, low, high, [half + lane for lane in _PAIR_ORDER for half in (0, LANES)])
    builder.store(pairs, _at(builder, column, pairs.type), align=1)


@_operation(types.int64, _LANES)
def signs(_: Any, builder: Any, lanes: Any) -> Any:
    negative = builder.icmp_signed("<", lanes, _VECTOR(None))
    return builder.zext(builder.bitcast(negative, ir.IntType(LANES)), _INT64)


def _call(builder: Any, name: str, *arguments: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [each.type for each in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _permuted(_: Any, builder: Any, lanes: Any, order: Any) -> Any:
    if "+avx2" in _FEATURES:  # LLVM does not find the instruction by itself
        name = "avx512.permvar.si.512" if LANES == MOST_LANES else "avx2.permd"
        return _call(builder, f"llvm.x86.{name}", lanes, order)
    order = builder.and_(order, _VECTOR([LANES - 1] * LANES))
    indexes = [builder.extract_element(order, _INT32(lane)) for lane in range(LANES)]
    return _joined(builder, [builder.extract_element(lanes, index) for index in indexes])


permute = _operation(_LANES, _LANES, _LANES)(_permuted)


@_operation(_LANES, _LANES, types.int64)
def compress(context: Any, builder: Any, lanes: Any, keep: Any) -> Any:
    """Without AVX-512, LLVM's own operation branches on each lane, so a table of orders serves."""
    if LANES == MOST_LANES:
        mask = builder.bitcast(builder.trunc(keep, ir.IntType(LANES)), ir.VectorType(ir.IntType(1), LANES))
        return _call(builder, "llvm.x86.avx512.mask.compress.v16i32", lanes, lanes, mask)
    table = builder.ptrtoint(context.insert_const_bytes(builder.module, _KEPT_FIRST, "kept_first"), _INT64)
    order = _at(builder, table, ir.VectorType(ir.IntType(8), LANES), builder.mul(keep, _INT64(LANES)))
    return _permuted(context, builder, lanes, builder.zext(builder.load(order, align=1), _VECTOR))


def _column(builder: Any, column: Any, kind: Any) -> list[Any]:
    offsets = range(0, kind.width // 8 * LANES, kind.width // 8)
    return [builder.load(_at(builder, column, kind, _INT64(offset)), align=1) for offset in offsets]


def _gathered(builder: Any, base: Any, column: Any, kind: Any) -> list[Any]:
    """Plain loads. They are as fast as AMD's gather instruction, and many processors have a slower one."""
    offsets = [builder.zext(offset, _INT64) for offset in _column(builder, column, _INT32)]
    return [builder.load(_at(builder, base, kind, offset), align=1) for offset in offsets]


@_operation(_LANES, types.int64, types.int64)
def gather(_: Any, builder: Any, base: Any, column: Any) -> Any:
    return _joined(builder, _gathered(builder, base, column, _INT32))


@_operation(types.UniTuple(_LANES, 2), types.int64, types.int64)
def gather_pairs(_: Any, builder: Any, base: Any, column: Any) -> Any:
    pairs = _gathered(builder, base, column, _INT64)
    words = builder.bitcast(
        _joined(builder, [pairs[lane] for lane in _PAIR_ORDER]), ir.VectorType(_INT32, 2 * LANES)
    )
    halves = [_picked(builder, words, words, [2 * at + half for at in _PAIR_ORDER]) for half in (0, 1)]
    return cgutils.pack_array(builder, halves)


@_operation(_LANES, types.int64)
def gather_at(_: Any, builder: Any, column: Any) -> Any:
    pointers = [_at(builder, address, _INT32) for address in _column(builder, column, _INT64)]
    return _joined(builder, [builder.load(pointers[at], align=1) for at in _PAIR_ORDER])


@_operation(types.void, types.int64)
def prefetch_at(_: Any, builder: Any, column: Any) -> None:
    for address in _column(builder, column, _INT64):
        emit_prefetch(builder, address)
