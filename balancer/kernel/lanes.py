"""Arithmetic on 32 hexes or units at once, in the processor's vector registers.

A `Lanes` value is 32 int16s. `+ - * >> << & |` work lane by lane, wrap on overflow, and take an integer on either side.
A comparison gives an integer with bit i set where lane i passes. LLVM finds the instructions on any processor, and
the results are the same on all. These functions can be called from compiled code only.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import extending
from numba.core import cgutils, types

from balancer.kernel.compiler import inlined

LANES = 32
ALL_LANES = (1 << LANES) - 1

if TYPE_CHECKING:
    Lanes = Any
    intrinsic: Callable[[Any], Callable[..., Any]]
else:
    intrinsic = extending.intrinsic

    class Lanes:
        """The annotation of a vector of 32 int16s."""


I16, I32, I64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)
VECTOR, WIDE = ir.VectorType(I16, LANES), ir.VectorType(I32, LANES)
PAIRS = ir.VectorType(I32, LANES // 2)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")


@extending.register_model(_LanesType)
class _LanesModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Any) -> None:
        super().__init__(manager, lanes, VECTOR)


def padded(count: int) -> int:
    """The length of an array that holds `count` entries and can be read a whole vector at a time."""
    return -(-count // LANES) * LANES


def _vector(context: Any, builder: Any, value: Any, of_type: Any) -> Any:
    if of_type == _lanes:
        return value
    first = builder.insert_element(VECTOR(None), context.cast(builder, value, of_type, types.int16), I32(0))
    return builder.shuffle_vector(first, first, WIDE(None))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _lanewise(result: Any, operands: tuple[Any, ...], emit: Callable[..., Any]) -> Any:
    """An intrinsic's signature and code, where `emit` is handed every operand as a vector."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *(_vector(context, builder, *pair) for pair in zip(values, signature.args, strict=True)))

    return result(*operands), generate


def _define(operators: list[Any], result: Any, emit: Callable[..., Any]) -> None:
    def typer(context: Any) -> Any:
        def result_type(left: Any, right: Any) -> Any:
            fit = all(operand == _lanes or isinstance(operand, types.Integer) for operand in (left, right))
            return result if fit and _lanes in (left, right) else None

        return result_type

    for symbol in operators:
        extending.type_callable(symbol)(typer)
        for operands in ((_LanesType, _LanesType), (_LanesType, types.Integer), (types.Integer, _LanesType)):
            extending.lower_builtin(symbol, *operands)(_lanewise(result, (), emit)[1])


def _comparison(symbol: str) -> Callable[..., Any]:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        return builder.zext(builder.bitcast(builder.icmp_signed(symbol, left, right), I32), I64)

    return emit


for _name, _instruction in dict(add="add", sub="sub", mul="mul", rshift="ashr", lshift="shl").items():  # noqa: C408
    _define([getattr(operator, _name), getattr(operator, f"i{_name}")], _lanes, getattr(ir.IRBuilder, _instruction))
_define([operator.and_, operator.iand], _lanes, ir.IRBuilder.and_)
_define([operator.or_, operator.ior], _lanes, ir.IRBuilder.or_)
for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _define([getattr(operator, _name)], types.int64, _comparison(_symbol))


def _place(context: Any, builder: Any, of_type: Any, value: Any, start: Any) -> Any:
    """The address of 32 entries of a one-dimensional int8 or int16 array."""
    if of_type.ndim != 1 or of_type.layout != "C" or of_type.dtype not in (types.int8, types.int16):
        raise TypeError(f"lanes are read from a contiguous row of int8 or int16, not from {of_type}")
    array = context.make_array(of_type)(context, builder, value)
    if context.enable_boundscheck:
        for index in (start, builder.add(start, I64(LANES - 1))):
            cgutils.do_boundscheck(context, builder, index, builder.extract_value(array.shape, 0))
    stored = ir.VectorType(ir.IntType(of_type.dtype.bitwidth), LANES)
    return builder.bitcast(builder.gep(array.data, [start]), stored.as_pointer())


@intrinsic
def load(typing: Any, row: Any, start: Any) -> Any:
    """`row[start : start + 32]`, from an int8 or int16 row."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = builder.load(_place(context, builder, row, *values), align=1)
        return vector if row.dtype == types.int16 else builder.sext(vector, VECTOR)

    return _lanes(row, types.int64), generate


@intrinsic
def store(typing: Any, row: Any, start: Any, lanes: Any) -> Any:
    """Write lanes, or one integer 32 times, to `row[start : start + 32]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        place = _place(context, builder, row, *values[:2])
        vector = _vector(context, builder, values[2], lanes)
        stored = vector if row.dtype == types.int16 else builder.trunc(vector, ir.VectorType(ir.IntType(8), LANES))
        builder.store(stored, place, align=1)

    return types.void(row, types.int64, lanes), generate


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """The same integer in every lane."""
    return _lanewise(_lanes, (value,), lambda builder, vector: vector)


@intrinsic
def lane_numbers(typing: Any) -> Any:
    """0, 1, 2 … 31."""
    return _lanewise(_lanes, (), lambda builder: VECTOR(list(range(LANES))))


def _pairwise(name: str, doc: str) -> Any:
    def define(typing: Any, left: Any, right: Any) -> Any:
        return _lanewise(_lanes, (left, right), lambda b, *pair: _call(b, f"llvm.{name}.v32i16", VECTOR, *pair))

    define.__doc__ = doc
    return intrinsic(define)


lesser = _pairwise("smin", "The smaller of each pair of lanes.")
greater = _pairwise("smax", "The larger of each pair of lanes.")
capped_sum = _pairwise("sadd.sat", "A sum that sticks at the ends of an int16 instead of wrapping.")
capped_difference = _pairwise("ssub.sat", "A difference that sticks at the ends of an int16 instead of wrapping.")


@intrinsic
def high_product(typing: Any, left: Any, right: Any) -> Any:
    """`left * right >> 16` without overflow: scaling by a fraction."""

    def emit(builder: Any, *pair: Any) -> Any:
        product = builder.mul(*(builder.sext(vector, WIDE) for vector in pair))
        return builder.trunc(builder.ashr(product, WIDE([16] * LANES)), VECTOR)

    return _lanewise(_lanes, (left, right), emit)


@intrinsic
def where(typing: Any, bits: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes whose bit is set, `otherwise` in the rest."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        mask = builder.bitcast(builder.trunc(values[0], I32), ir.VectorType(ir.IntType(1), LANES))
        choices = _vector(context, builder, values[1], then), _vector(context, builder, values[2], otherwise)
        return builder.select(mask, *choices)

    return _lanes(types.int64, then, otherwise), generate


@intrinsic
def look_up(typing: Any, table: Any, indices: Any) -> Any:
    """For each lane, the lane of `table` that the low five bits of its index name."""

    def emit(builder: Any, entries: Any, wanted: Any) -> Any:
        wanted = builder.and_(wanted, VECTOR([LANES - 1] * LANES))
        found = VECTOR(None)
        for lane in map(I32, range(LANES)):
            value = builder.extract_element(entries, builder.extract_element(wanted, lane))
            found = builder.insert_element(found, value, lane)
        return found

    return _lanewise(_lanes, (table, indices), emit)


@intrinsic
def largest(typing: Any, lanes: Any) -> Any:
    """The largest lane."""
    return _lanewise(
        types.int64, (lanes,), lambda b, vector: b.sext(_call(b, "llvm.vector.reduce.smax.v32i16", I16, vector), I64)
    )


@intrinsic
def _largest_pair(typing: Any, high: Any, low: Any) -> Any:
    """The largest of `high << 16 | low`. The lanes are paired in the order that processors do quickest."""

    def emit(builder: Any, upper: Any, lower: Any) -> Any:
        halves = []
        for half in (0, 4):
            order = [lane + other for lane in range(LANES) if lane & 4 == half for other in (0, LANES)]
            halves.append(builder.bitcast(builder.shuffle_vector(lower, upper, WIDE(order)), PAIRS))
        larger = _call(builder, "llvm.smax.v16i32", PAIRS, *halves)
        return builder.sext(_call(builder, "llvm.vector.reduce.smax.v16i32", I32, larger), I64)

    return _lanewise(types.int64, (high, low), emit)


@inlined
def top_of(scores: Lanes, places: Lanes) -> tuple[int, int]:
    """The place that goes with the largest score, and that score. Places are not negative, and the last wins a tie."""
    pair = _largest_pair(scores, places)
    return pair & 0xFFFF, pair >> 16


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    """The sum of the lanes, which does not overflow."""

    def emit(builder: Any, vector: Any) -> Any:
        return builder.sext(_call(builder, "llvm.vector.reduce.add.v32i32", I32, builder.sext(vector, WIDE)), I64)

    return _lanewise(types.int64, (lanes,), emit)


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The number of the lowest set bit of an integer; 64 for 0."""
    return types.int64(types.int64), lambda context, builder, _, values: builder.cttz(values[0], cgutils.false_bit)


@intrinsic
def bit_count(typing: Any, bits: Any) -> Any:
    """How many bits of an integer are set."""
    return types.int64(types.int64), lambda context, builder, _, values: builder.ctpop(values[0])


@intrinsic
def quotient(typing: Any, dividend: Any, divisor: Any) -> Any:
    """`dividend // divisor` for a dividend of 0 or more and a divisor of 1 or more, in a third of the instructions."""
    return types.int64(types.int64, types.int64), lambda context, builder, _, values: builder.udiv(*values)


@intrinsic
def prefetch(typing: Any, row: Any, index: Any) -> Any:
    """Start fetching the cache line of `row[index]`, which is needed soon. Any index is safe, and nothing waits."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        place = builder.gep(context.make_array(row)(context, builder, values[0]).data, [values[1]])
        for_reading, keep_nearest, is_data = I32(0), I32(3), I32(1)
        address = builder.bitcast(place, ir.IntType(8).as_pointer())
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_reading, keep_nearest, is_data)

    return types.void(row, types.int64), generate
