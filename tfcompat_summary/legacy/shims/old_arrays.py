"""The functions and constants that numpy has removed."""

import functools
from typing import Any, Dict, List, Optional, Sequence

import numpy as np

MINUS_INFINITY = float("-inf")
MINUS_ZERO = -0.0
ZERO = 0.0

sctypes: Dict[str, List[Any]] = {
    "int": [np.int8, np.int16, np.int32, np.int64],
    "uint": [np.uint8, np.uint16, np.uint32, np.uint64],
    "float": [np.float16, np.float32, np.float64, np.longdouble],
    "complex": [np.complex64, np.complex128, np.clongdouble],
    "others": [bool, object, bytes, str, np.void],
}


class _Casts:
    def __getitem__(self, dtype: Any) -> Any:
        return functools.partial(np.array, dtype=dtype)


class _Sizes:
    def __getitem__(self, dtype: Any) -> int:
        return int(np.dtype(dtype).itemsize)


cast = _Casts()
nbytes = _Sizes()


def alen(a: Any) -> int:
    return len(a) if isinstance(a, (list, str, tuple)) or np.ndim(a) else 1


def asscalar(a: Any) -> Any:
    return a.item()


def asfarray(a: Any, dtype: Any = float) -> Any:
    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else float)


def find_common_type(array_types: Sequence[Any], scalar_types: Sequence[Any]) -> Any:
    """The scalars count only if they are of a higher kind than the arrays."""
    if not (array_types and scalar_types):
        types = [*array_types, *scalar_types]
        return np.result_type(*types) if types else None
    arrays, scalars = np.result_type(*array_types), np.result_type(*scalar_types)
    is_higher = "buifcSUVOMm".index(scalars.kind) > "buifcSUVOMm".index(arrays.kind)
    return np.result_type(arrays, scalars) if is_higher else arrays


def in1d(ar1: Any, ar2: Any, assume_unique: bool = False, invert: bool = False) -> Any:
    return np.isin(np.ravel(ar1), ar2, assume_unique, invert)


def issctype(rep: Any) -> bool:
    return isinstance(rep, (type, np.dtype)) and obj2sctype(rep) not in (None, np.object_)


def issubclass_(arg1: Any, arg2: Any) -> bool:
    return isinstance(arg1, type) and issubclass(arg1, arg2)


def issubsctype(arg1: Any, arg2: Any) -> bool:
    return issubclass(obj2sctype(arg1), obj2sctype(arg2))


def maximum_sctype(t: Any) -> Any:
    kind = {"i": "int", "u": "uint", "f": "float", "c": "complex"}.get(np.dtype(t).kind)
    return sctypes[kind][-1] if kind else obj2sctype(t)


def msort(a: Any) -> Any:
    return np.sort(a, axis=0)


def obj2sctype(rep: Any, default: Any = None) -> Any:
    if issubclass_(rep, np.generic):
        return rep
    try:
        return (rep.dtype if isinstance(rep, np.ndarray) else np.dtype(rep)).type
    except (TypeError, ValueError):
        return default


def sctype2char(sctype: Any) -> Optional[str]:
    return str(np.dtype(obj2sctype(sctype)).char)


def transposed_copy(a: Any) -> Any:
    return np.transpose(a).copy()
