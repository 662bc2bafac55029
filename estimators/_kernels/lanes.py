"""Short vectors of floats for the kernels, which LLVM maps to the machine's SIMD registers.

Numba vectorises only long, simple loops, and a search is made of short ones. A lane is one element
of such a vector. Every operation here also takes plain floats, and repeats them across the lanes.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

_INDEX = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, dtype: types.Number, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Lanes({dtype} x {width})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.width))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, lanes: Lanes) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    element = builder.gep(array.data, [arguments[1]])
    return builder.bitcast(element, context.get_value_type(lanes).as_pointer())


def loader(width: int) -> Any:
    """Make load(array, offset): `width` values from that offset into the flattened array."""

    @intrinsic
    def load(_: Any, array: Any, offset: Any) -> Any:
        lanes = Lanes(array.dtype, width)

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.load(_address(context, builder, signature, arguments, lanes), align=1)

        return lanes(array, types.int64), emit

    return load


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write the lanes at an offset into the flattened array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(
            arguments[2], _address(context, builder, signature, arguments, lanes), align=1
        )

    return types.void(array, types.int64, lanes), emit


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(order))(order))


def lanewise(operation: Callable[..., Any], operands: Any, returns: Any = None) -> Any:
    """The signature and code of `operation(builder, *values)`, with floats spread to lanes."""
    lanes = next((kind for kind in operands if isinstance(kind, Lanes)), None)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = []
        for kind, value in zip(operands, arguments, strict=True):
            if lanes is not None and isinstance(kind, types.Number):
                value = context.cast(builder, value, kind, lanes.dtype)
                first = builder.insert_element(
                    context.get_value_type(lanes)(None), value, _INDEX(0)
                )
                value = _shuffle(builder, first, [0] * lanes.width)
            values.append(value)
        return operation(builder, *values)

    return (returns or lanes or operands[-1])(*operands), emit


def smaller(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def magnitude(builder: Any, x: Any) -> Any:
    kind = ir.FunctionType(x.type, [x.type])
    is_vector = isinstance(x.type, ir.VectorType)
    name = f"v{x.type.count}{x.type.element.intrinsic_name}" if is_vector else x.type.intrinsic_name
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.fabs.{name}"), [x]
    )


def fused(builder: Any, total: Any, a: Any, b: Any) -> Any:
    return builder.fadd(total, builder.fmul(a, b, flags=["contract"]), flags=["contract"])


def _binary(operation: Callable[..., Any]) -> Any:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return lanewise(operation, (a, b))

    return apply


plus, minus, times = map(_binary, (ir.IRBuilder.fadd, ir.IRBuilder.fsub, ir.IRBuilder.fmul))
least, greatest = map(_binary, (smaller, larger))
# filled(like, value) is lanes of the same kind as `like`, all holding one value.
filled = _binary(lambda builder, like, value: value)


@intrinsic
def count_below(_: Any, a: Any, b: Any, counts: Any) -> Any:
    """Add 1 to the int64 lanes of `counts` where a < b."""

    def operation(builder: Any, a: Any, b: Any, counts: Any) -> Any:
        return builder.sub(counts, builder.sext(builder.fcmp_ordered("<", a, b), counts.type))

    return lanewise(operation, (a, b, counts), counts)


@intrinsic
def add_product(_: Any, total: Any, a: Any, b: Any) -> Any:
    """total + a * b, fused where the machine can."""
    return lanewise(fused, (total, a, b))


@intrinsic
def add_short_products(_: Any, total: Any, a: Any, b: Any) -> Any:
    """Add two products of int16 to each int32, which LLVM knows as one x86 instruction.

    All are passed as the bits of float32 lanes.
    """

    def operation(builder: Any, total: Any, *factors: Any) -> Any:
        n = total.type.count
        shorts, wide = (ir.VectorType(ir.IntType(bits), 2 * n) for bits in (16, 32))
        products = builder.mul(*(builder.sext(builder.bitcast(x, shorts), wide) for x in factors))
        sums = builder.add(*(_shuffle(builder, products, [*range(i, 2 * n, 2)]) for i in (0, 1)))
        return builder.bitcast(builder.add(builder.bitcast(total, sums.type), sums), total.type)

    return lanewise(operation, (total, a, b))


@intrinsic
def as_floats(_: Any, total: Any) -> Any:
    """The values of the int32 sums that `add_short_products` keeps."""

    def operation(builder: Any, total: Any) -> Any:
        integers = builder.bitcast(total, ir.VectorType(_INDEX, total.type.count))
        return builder.sitofp(integers, total.type)

    return lanewise(operation, (total,))


@intrinsic
def if_at_most(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    def operation(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<=", a, b), then, otherwise)

    return lanewise(operation, (a, b, then, otherwise))


def _comparison(relation: str) -> Any:
    """Make a comparison whose result has bit i set where it holds in lane i."""

    def operation(builder: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(relation, a, b), ir.IntType(a.type.count))
        return builder.zext(bits, ir.IntType(64))

    @intrinsic
    def compare(_: Any, a: Any, b: Any) -> Any:
        return lanewise(operation, (a, b), types.int64)

    return compare


def _reduction(combine: Callable[..., Any]) -> Any:
    def operation(builder: Any, vector: Any) -> Any:
        while (half := vector.type.count // 2) > 0:
            halves = (_shuffle(builder, vector, [*range(i, i + half)]) for i in (0, half))
            vector = combine(builder, *halves)
        return builder.extract_element(vector, _INDEX(0))

    @intrinsic
    def reduce(_: Any, lanes: Any) -> Any:
        return lanewise(operation, (lanes,), lanes.dtype)

    return reduce


below, at_most, equal = map(_comparison, ("<", "<=", "=="))
lane_sum, lane_min, lane_max = map(_reduction, (ir.IRBuilder.fadd, smaller, larger))


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, values: builder.ctpop(*values)


@intrinsic
def first_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest set bit, of which there must be one."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.uint64(types.int64), emit


@intrinsic
def add_bits(_: Any, integers: Any, floats: Any) -> Any:
    """Add the bit patterns of float64 lanes to int64 lanes, wrapping on overflow."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.add(arguments[0], builder.bitcast(arguments[1], arguments[0].type))

    return integers(integers, floats), emit


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Ask for the cache line at an offset into the flattened array. Past the end is harmless."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, Lanes(array.dtype, 1))
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[_INDEX] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep, is_data = _INDEX(0), _INDEX(3), _INDEX(1)
        pointer = builder.bitcast(address, cgutils.voidptr_t)
        builder.call(function, [pointer, for_reading, keep, is_data])

    return types.void(array, types.int64), emit
