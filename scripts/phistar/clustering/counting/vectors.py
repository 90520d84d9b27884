"""Short vectors for Numba's kernels, which LLVM maps onto any processor's SIMD instructions.

LLVM vectorises plain loops by itself, but none that keeps only some of its values, as a search
for pairs must. A vector follows NumPy: operators act on each lane, a scalar is broadcast in the
vector's own type, and `values[indices]` picks from a vector or an array. Nothing checks bounds.

    bits = as_bits(squares < limit)
    store(kept, size, squares[lane_order(bits)])
    size += count_bits(bits)
"""

# Numba's extension interface has no annotations.
# mypy: allow-untyped-decorators, allow-subclassing-any

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from phistar.arrays import kernel

# Inner functions allocate nothing and Python never calls them, so they need no reference counts or
# wrappers. They are compiled, and cached, as part of their callers.
BARE = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "cache": False}
inner = kernel(**BARE, forceinline=True, fastmath={"contract"})

WIDTH = 8
ALL_LANES = (1 << WIDTH) - 1
INDEX = ir.IntType(32)
# For each mask, read as a byte, its true lanes and then the rest.
LANE_ORDERS = np.argsort(~np.arange(256)[:, None] >> np.arange(WIDTH) & 1, axis=1, kind="stable")
# Each operator's instruction for floats, and that for integers.
ARITHMETIC = {
    "add": ("fadd", "add"),
    "sub": ("fsub", "sub"),
    "mul": ("fmul", "mul"),
    "truediv": ("fdiv", None),
    "and": (None, "and_"),
    "or": (None, "or_"),
    "rshift": (None, "ashr"),
}
COMPARISONS = {"lt": "<", "le": "<=", "eq": "==", "ge": ">=", "gt": ">"}


class Vector(types.Type):
    """The Numba type of `lanes` values of one `dtype`."""

    def __init__(self, dtype: Any, lanes: int = WIDTH) -> None:
        self.dtype, self.lanes = dtype, lanes
        self.is_float = isinstance(dtype, types.Float)
        super().__init__(f"{dtype}x{lanes}")


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.lanes))


def _vector_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, Vector)), None)


def _assemble(builder: Any, values: list[Any]) -> Any:
    vector = ir.VectorType(values[0].type, len(values))(ir.Undefined)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, INDEX(lane))
    return vector


def _lanes(builder: Any, vector: Any) -> list[Any]:
    return [builder.extract_element(vector, INDEX(lane)) for lane in range(vector.type.count)]


def _broadcast(context: Any, builder: Any, kinds: Any, values: Any, like: Vector) -> list[Any]:
    return [
        value
        if isinstance(kind, Vector)
        else _assemble(builder, [context.cast(builder, value, kind, like.dtype)] * like.lanes)
        for kind, value in zip(kinds, values, strict=True)
    ]


def _declared(builder: Any, name: str, result: Any, operands: list[Any]) -> Any:
    return cgutils.get_or_insert_function(builder.module, ir.FunctionType(result, operands), name)


def _call(builder: Any, name: str, result: Any, *values: Any, **options: Any) -> Any:
    """Call one of LLVM's intrinsic functions, whose name ends in the type that it works on."""
    kinds = [value.type for value in values]
    name = f"llvm.{name}.v{kinds[-1].count}{kinds[-1].element.intrinsic_name}"
    return builder.call(_declared(builder, name, result, kinds), values, **options)


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


def _define(function: Any, emit: Callable[..., Any], *, compares: bool = False) -> None:
    """Define a `function` of two operands, of which at least one is a vector."""

    def typer(first: Any, second: Any) -> Any:
        like = _vector_among(first, second)
        return like and (Vector(types.boolean, like.lanes) if compares else like)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        like = _vector_among(*signature.args)
        return emit(builder, like, *_broadcast(context, builder, signature.args, values, like))

    type_callable(function)(lambda _: typer)
    for operands in (Vector, Vector), (Vector, types.Number), (types.Number, Vector):
        lower_builtin(function, *operands)(lower)


def _arithmetic(for_floats: Any, for_integers: Any) -> Callable[..., Any]:
    def emit(builder: Any, like: Vector, *operands: Any) -> Any:
        if like.is_float:
            return getattr(builder, for_floats)(*operands, flags=["contract"])
        return getattr(builder, for_integers)(*operands)

    return emit


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, like, *operands: (
        builder.fcmp_ordered if like.is_float else builder.icmp_signed
    )(symbol, *operands)


def _choice(symbol: str) -> Callable[..., Any]:
    return lambda builder, like, *operands: builder.select(
        _comparison(symbol)(builder, like, *operands), *operands
    )


def minimum(first: Any, second: Any) -> Any:
    """The smaller in each lane; `second` if either is NaN."""
    return np.where(first < second, first, second)


def maximum(first: Any, second: Any) -> Any:
    """The larger in each lane; `second` if either is NaN."""
    return np.where(first > second, first, second)


for _name, _instructions in ARITHMETIC.items():
    for _form in f"__{_name}__", f"__i{_name}__":
        _define(getattr(operator, _form), _arithmetic(*_instructions))
for _name, _symbol in COMPARISONS.items():
    _define(getattr(operator, _name), _comparison(_symbol), compares=True)
_define(minimum, _choice("<"))
_define(maximum, _choice(">"))


@type_callable(operator.getitem)
def _type_picked(_: Any) -> Any:
    return lambda values, indices: (
        Vector(values.dtype, indices.lanes) if isinstance(indices, Vector) else None
    )


@lower_builtin(operator.getitem, types.Array, Vector)
def _gather(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (kind, _), (array, indices) = signature.args, arguments
    places = [builder.zext(place, cgutils.intp_t) for place in _lanes(builder, indices)]
    addresses = [_address(context, builder, kind, array, place) for place in places]
    return _assemble(builder, [builder.load(address) for address in addresses])


@lower_builtin(operator.getitem, Vector, Vector)
def _permute(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
    """For eight lanes of four bytes. LLVM does not find the processor's instruction by itself."""
    (values, order), (triple, _, features) = arguments, context.codegen().magic_tuple()
    if "+avx2" in features:
        permute = _declared(builder, "llvm.x86.avx2.permd", order.type, [order.type] * 2)
        picked = builder.call(permute, [builder.bitcast(values, order.type), order])
    elif triple.startswith(("aarch64-", "arm64-")):
        half = ir.VectorType(cgutils.int8_t, 16)
        look_up = _declared(builder, "llvm.aarch64.neon.tbl2.v16i8", half, [half] * 3)
        places = builder.add(builder.mul(order, order.type(0x04040404)), order.type(0x03020100))
        table = _halves(builder, values, half)
        parts = [builder.call(look_up, [*table, each]) for each in _halves(builder, places, half)]
        picked = builder.shuffle_vector(*parts, ir.VectorType(INDEX, 32)(list(range(32))))
    else:
        lanes = [builder.extract_element(values, lane) for lane in _lanes(builder, order)]
        picked = _assemble(builder, lanes)
    return builder.bitcast(picked, values.type)


def _halves(builder: Any, vector: Any, kind: Any) -> list[Any]:
    masks = (ir.VectorType(INDEX, 4)(list(range(start, start + 4))) for start in (0, 4))
    return [builder.bitcast(builder.shuffle_vector(vector, vector, mask), kind) for mask in masks]


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, index: Any, lanes: Any = None) -> Any:
    """The values from a flat `index` on, in a contiguous `array`."""
    result = Vector(array.dtype, getattr(lanes, "literal_value", WIDTH))

    def lower(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values[:2])
        return builder.load(address, typ=context.get_value_type(result), align=1)

    return result(array, types.intp, lanes or types.none), lower


@intrinsic(prefer_literal=True)
def zeros(_: Any, lanes: Any = None) -> Any:
    """A vector of zeros in double precision."""
    result = Vector(types.float64, getattr(lanes, "literal_value", WIDTH))
    return result(lanes or types.none), lambda context, *_: context.get_constant_null(result)


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write a `vector`, or a scalar for each lane, to a contiguous `array` from a flat `index`."""

    def lower(context: Any, builder: Any, _: Any, values: Any) -> None:
        [value] = _broadcast(context, builder, [vector], values[2:], Vector(array.dtype))
        address = _address(context, builder, array, *values[:2])
        builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=1)

    return types.none(array, types.intp, vector), lower


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """As `numpy.where`."""
    like = _vector_among(chosen, otherwise) or Vector(chosen, mask.lanes)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        options = _broadcast(context, builder, signature.args[1:], values[1:], like)
        return builder.select(values[0], *options)

    return like(mask, chosen, otherwise), lower


@intrinsic
def as_bits(_: Any, mask: Any) -> Any:
    """A `mask` as an integer, whose lowest bit is the first lane."""
    return types.intp(mask), lambda _, builder, __, values: builder.zext(
        builder.bitcast(values[0], ir.IntType(mask.lanes)), cgutils.intp_t
    )


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    """The number of true lanes."""
    return types.intp(types.intp), lambda _, builder, __, values: builder.ctpop(values[0])


@intrinsic
def lane_order(_: Any, bits: Any) -> Any:
    """The true lanes, and then the rest."""

    def lower(context: Any, builder: Any, _: Any, values: Any) -> Any:
        table = cgutils.make_bytearray(LANE_ORDERS.astype(np.int8).tobytes())
        start = context.insert_unique_const(builder.module, "lane_orders", table)
        rows = builder.bitcast(start, ir.VectorType(cgutils.int8_t, WIDTH).as_pointer())
        row = builder.load(builder.gep(rows, values), align=1)
        return builder.zext(row, ir.VectorType(INDEX, WIDTH))

    return Vector(types.int32)(types.intp), lower


def _of_one(emit: Callable[..., Any], result: Callable[[Vector], Any]) -> Any:
    """A function of one vector."""

    def function(_: Any, vector: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return emit(builder, context.get_value_type(signature.return_type), *values)

        return result(vector)(vector), lower

    return intrinsic(function)


def _by_lane(name: str) -> Any:
    return _of_one(lambda builder, *rest: _call(builder, name, *rest), lambda vector: vector)


def _reduced(name: str) -> Any:
    return _of_one(
        lambda builder, *rest: _call(builder, f"vector.reduce.{name}", *rest, fastmath=["nnan"]),
        lambda vector: vector.dtype,
    )


def _converted(instruction: str, dtype: Any) -> Any:
    return _of_one(
        lambda builder, kind, value: getattr(builder, instruction)(value, kind),
        lambda vector: Vector(dtype, vector.lanes),
    )


sqrt, absolute = _by_lane("sqrt"), _by_lane("fabs")
least, greatest = _reduced("fmin"), _reduced("fmax")
truncate, as_int32 = _converted("fptosi", types.int32), _converted("sext", types.int32)
as_float32 = _converted("sitofp", types.float32)
view_as_int32 = _converted("bitcast", types.int32)
view_as_float32 = _converted("bitcast", types.float32)
total = _of_one(
    lambda builder, kind, value: _call(
        builder, "vector.reduce.fadd", kind, kind(-0.0), value, fastmath=["reassoc"]
    ),
    lambda vector: vector.dtype,
)
