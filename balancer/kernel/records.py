"""Declares the kernel's data with named, typed fields: `Record` for what changes, `Bundle` for what does not."""

import dataclasses
import enum
import functools
import typing
from typing import Annotated, Any, ClassVar, Generic, TypeVar

import numpy as np

# Fields are signed, because numba turns arithmetic that mixes signed and unsigned values into floats.
I8 = Annotated[int, np.int8]
I16 = Annotated[int, np.int16]
I32 = Annotated[int, np.int32]
I64 = Annotated[int, np.int64]
U64 = Annotated[Any, np.uint64]
Flag = Annotated[bool, np.bool_]

CACHE_LINE = 64
LONG_RECORD = 4096

T = TypeVar("T")


class CodeType(enum.EnumType):
    """Marks the enumerations whose members are plain integers in compiled code."""


class Code(enum.IntEnum, metaclass=CodeType):
    """An enumeration whose members compiled code can store, compare and index with."""

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")


class Array(Generic[T]):
    """The annotation of a numpy array of T, in a record, a bundle or an argument."""

    if typing.TYPE_CHECKING:
        shape: tuple[int, ...]

        def __getitem__(self, index: Any) -> T: ...
        def __setitem__(self, index: Any, value: T) -> None: ...
        def __len__(self) -> int: ...


def array(*shape: int) -> Any:
    """Give an `Array` field of a record its shape."""
    return shape


def _dtype_of(annotation: Any) -> Any:
    return annotation.__metadata__[0] if typing.get_origin(annotation) is Annotated else annotation.dtype


def _on_cache_lines(fields: list[Any]) -> Any:
    """Start each long array on a cache line, since a vector that straddles two is slow to store and read back."""
    plain = np.dtype(fields, align=True)
    formats, offsets, end = [plain[name] for name in plain.names or ()], [], 0
    if plain.itemsize < LONG_RECORD:
        return fields
    for field in formats:
        alignment = CACHE_LINE if field.itemsize >= CACHE_LINE else field.alignment
        offsets.append(end + -end % alignment)
        end = offsets[-1] + field.itemsize
    return {"names": plain.names, "formats": formats, "offsets": offsets, "itemsize": end + -end % CACHE_LINE}


class Record:
    """A numpy structured type declared as a class. Subclasses add fields; compiled code passes it by reference."""

    dtype: ClassVar[np.dtype]

    def __init_subclass__(cls) -> None:
        fields: list[Any] = []
        for name, annotation in typing.get_type_hints(cls, include_extras=True).items():
            if typing.get_origin(annotation) is Array:
                fields.append((name, _dtype_of(typing.get_args(annotation)[0]), getattr(cls, name)))
            elif name != "dtype":
                fields.append((name, _dtype_of(annotation)))
        cls.dtype = np.dtype(_on_cache_lines(fields), align=True)

    @classmethod
    def zeros(cls, count: int) -> Any:
        """An array of blank records, whose fields Python too can reach as attributes."""
        size = count * cls.dtype.itemsize
        memory = np.zeros(size + CACHE_LINE, np.uint8)
        return memory[-memory.ctypes.data % CACHE_LINE :][:size].view(cls.dtype).view(np.recarray)

    @classmethod
    def table(cls, rows: typing.Sequence[dict[str, Any]]) -> Any:
        """An array of records with these fields set and the others zero."""
        records = np.zeros(len(rows), cls.dtype)
        for record, row in zip(records, rows, strict=True):
            for name, value in row.items():
                record[name] = value
        return records.view(np.recarray)


@typing.dataclass_transform(kw_only_default=True, frozen_default=True)
class Bundle:
    """A frozen dataclass of integers, booleans, C-ordered arrays and other bundles.

    Compiled code passes a bundle as one pointer, however many arrays it holds.
    """

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(frozen=True, kw_only=True, eq=False, repr=False)(cls)

    @functools.cached_property
    def words(self) -> np.ndarray:
        """The fields in order, as compiled code reads them: a number, or an address followed by a shape."""
        words: list[int] = []
        for value in self.contents().values():
            if isinstance(value, np.ndarray):
                words += [value.ctypes.data, *value.shape]
            else:
                words.append(value.address if isinstance(value, Bundle) else int(value))
        return np.array(words, np.int64)

    @property
    def address(self) -> int:
        return int(self.words.ctypes.data)

    @functools.cached_property
    def nbytes(self) -> int:
        return sum(getattr(value, "nbytes", 0) for value in self.contents().values())

    def contents(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(typing.cast(Any, self))}

    def __getstate__(self) -> dict[str, Any]:
        """Addresses mean nothing in a copy, so `words` is left behind."""
        return self.contents()
