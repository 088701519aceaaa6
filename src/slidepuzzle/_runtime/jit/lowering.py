"""The types and the LLVM code of each operation in ``intrinsics``. All of it is portable."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic

from slidepuzzle._runtime.jit.intrinsics import BLOCK, Pointer

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = _intrinsic

_BYTE, _INT32, _INT64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)


@intrinsic
def raw(_: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_array(array)(context, builder, args[0]).data

    return types.CPointer(array.dtype)(array), generate


@intrinsic
def address_of(_: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ptrtoint(context.make_array(array)(context, builder, args[0]).data, _INT64)

    return types.int64(array), generate


def _pointer_to(item: Any) -> Callable[[int], Pointer]:
    def pointer(_: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

        return types.CPointer(item)(types.int64), generate

    return intrinsic(pointer)


uint8_at = _pointer_to(types.uint8)
uint16_at = _pointer_to(types.uint16)
uint32_at = _pointer_to(types.uint32)
int16_at = _pointer_to(types.int16)
int32_at = _pointer_to(types.int32)
int64_at = _pointer_to(types.int64)


def emit_prefetch(builder: Any, address: Any) -> None:
    pointer = builder.inttoptr(address, cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [pointer.type, _INT32, _INT32, _INT32])
    read, into_all_caches, data = _INT32(0), _INT32(3), _INT32(1)
    function = builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], kind)
    builder.call(function, [pointer, read, into_all_caches, data])


@intrinsic
def prefetch(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        emit_prefetch(builder, args[0])
        return context.get_dummy_value()

    return types.void(types.int64), generate


@intrinsic
def copy_block(_: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        to, start = (builder.inttoptr(arg, ir.VectorType(_BYTE, BLOCK).as_pointer()) for arg in args)
        builder.store(builder.load(start, align=1), to, align=1)
        return context.get_dummy_value()

    return types.void(types.int64, types.int64), generate


@intrinsic
def popcount(_: Any, value: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(types.int64), generate


@intrinsic
def highest_bit(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sub(_INT64(63), builder.ctlz(args[0], cgutils.false_bit))

    return types.int64(types.int64), generate


def _caller(result: Any) -> Callable[..., Any]:
    def call(_: Any, address: Any, arguments: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
            values = [builder.extract_value(args[1], index) for index in range(len(arguments))]
            kind = ir.FunctionType(context.get_value_type(result), [value.type for value in values])
            return builder.call(builder.inttoptr(args[0], kind.as_pointer()), values)

        return result(types.int64, arguments), generate

    return intrinsic(call)


call_for_int, call_for_float = _caller(types.int64), _caller(types.float64)


@intrinsic
def array_at(_: Any, pointer: Any, shape: Any) -> Any:
    kind = types.Array(pointer.dtype, len(shape), "C")

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        sizes = cgutils.unpack_tuple(builder, args[1])
        strides = [context.get_constant(types.int64, pointer.dtype.bitwidth // 8)]
        for size in sizes[:0:-1]:
            strides.insert(0, builder.mul(strides[0], size))
        array = context.make_array(kind)(context, builder)
        context.populate_array(
            array, data=args[0], shape=sizes, strides=strides, itemsize=strides[-1], meminfo=None
        )
        return array._getvalue()

    return kind(pointer, types.UniTuple(types.int64, len(shape))), generate
