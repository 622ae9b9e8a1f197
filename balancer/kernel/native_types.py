"""Teaches numba `Code` enumerations and `Bundle`s."""

import functools
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending
from numba.core import types
from numba.core.typing import templates

from balancer.kernel.records import Bundle, CodeType

WORD = ir.IntType(64)
_type_of_dtype = functools.cache(numba.from_dtype)


class _CodeClass(types.IntEnumClass):
    @property
    def member_type(self) -> Any:
        return types.int64


@extending.typeof_impl.register(CodeType)
def _type_of_code_class(value: Any, context: Any) -> Any:
    return _CodeClass(value, types.int64)


extending.register_model(_CodeClass)(extending.models.OpaqueModel)


class _BundleType(types.Type):
    def __init__(self, title: str, fields: tuple[tuple[str, Any], ...]) -> None:
        self.fields = dict(fields)
        self.identity = (title, fields)
        super().__init__(title)

    @property
    def key(self) -> Any:
        return self.identity

    def offset(self, name: str) -> int:
        before = list(self.fields.values())[: list(self.fields).index(name)]
        return sum(1 + getattr(field, "ndim", 0) for field in before)


def _type_of_field(name: str, value: Any) -> Any:
    if isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise TypeError(f"the array {name} of a bundle must be in C order")
        return types.Array(_type_of_dtype(value.dtype), value.ndim, "C")
    if isinstance(value, Bundle):
        return numba.typeof(value)
    return types.boolean if isinstance(value, bool | np.bool_) else types.int64


@extending.typeof_impl.register(Bundle)
def _type_of_bundle(bundle: Bundle, context: Any) -> Any:
    known = vars(bundle)
    if "native_type" not in known:
        fields = tuple((name, _type_of_field(name, value)) for name, value in bundle.contents().items())
        known["native_type"] = _BundleType(f"{type(bundle).__module__}.{type(bundle).__name__}", fields)
    return known["native_type"]


@extending.register_model(_BundleType)
class _BundleModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, bundle: Any) -> None:
        super().__init__(manager, bundle, WORD.as_pointer())


@extending.unbox(_BundleType)
def _unbox_bundle(bundle: Any, value: Any, unboxing: Any) -> Any:
    address = unboxing.pyapi.object_getattr_string(value, "address")
    words = unboxing.builder.bitcast(unboxing.pyapi.long_as_voidptr(address), WORD.as_pointer())
    unboxing.pyapi.decref(address)
    return extending.NativeValue(words)


@extending.infer_getattr
class _BundleFields(templates.AttributeTemplate):
    key = _BundleType

    def generic_resolve(self, bundle: _BundleType, name: str) -> Any:
        return bundle.fields.get(name)


@extending.lower_getattr_generic(_BundleType)
def _read_field(context: Any, builder: Any, bundle: _BundleType, words: Any, name: str) -> Any:
    def word(index: int, of_type: Any = WORD) -> Any:
        place = builder.gep(words, [WORD(bundle.offset(name) + index)], inbounds=True)
        value = builder.load(builder.bitcast(place, of_type.as_pointer()))
        # A bundle never changes, so LLVM may keep its words in registers across stores to the state.
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    field = bundle.fields[name]
    if isinstance(field, _BundleType):
        return word(0, WORD.as_pointer())
    if not isinstance(field, types.Array):
        return context.cast(builder, word(0), types.int64, field)
    array = context.make_array(field)(context, builder)
    shape = [word(1 + axis) for axis in range(field.ndim)]
    strides = [WORD(context.get_abi_sizeof(context.get_data_type(field.dtype)))]
    for extent in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], extent))
    data = word(0, array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()
