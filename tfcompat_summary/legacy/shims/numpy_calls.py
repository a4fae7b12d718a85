"""For each call that today's numpy refuses, the call that gives numpy 1.18's result."""

import operator
import pickle
from functools import partial
from typing import Any, Callable, Sequence

import numpy as np

from ..catalogue.numpy_calls import ABSTRACT_TYPES

_PLAIN_CLASSES = {
    *("_reconstruct", "dtype", "ndarray", "scalar"),
    *("OrderedDict", "complex", "encode", "frozenset", "set"),
}
_PLAIN_MODULES = {
    *("numpy", "numpy.core.multiarray", "numpy._core.multiarray"),
    *("__builtin__", "_codecs", "builtins", "collections"),
}


def with_ragged_rows(call: "partial[Any]") -> "partial[Any]":
    is_maker = call.func in (np.array, np.asarray, np.asanyarray)
    dtype = call.keywords.get("dtype", call.args[1] if is_maker and call.args[1:] else None)
    return _with_each(_objects_if_ragged if dtype is None else with_bare_elements, call)


def _objects_if_ragged(value: Any) -> Any:
    if not _is_ragged(value):
        return value
    objects = np.array(value, dtype=object)
    # Other libraries will convert these to numbers, which they can no longer do with an array.
    are_numbers = all(_is_single(item) or np.isscalar(item) for item in objects.flat)
    return _bare(objects) if are_numbers else objects


def with_bare_elements(value: Any) -> Any:
    """Where numbers were asked for, an array of one element counted as one."""
    is_of_objects = isinstance(value, np.ndarray) and value.dtype == object and value.ndim > 0
    if not (is_of_objects or _is_ragged(value)):
        return value
    return _bare(np.array(value, dtype=object)).tolist()


def _bare(objects: Any) -> Any:
    return np.frompyfunc(lambda item: _element(item) if _is_single(item) else item, 1, 1)(objects)


def _is_ragged(value: Any) -> bool:
    try:
        np.shape(value if isinstance(value, Sequence) else ())
    except ValueError:
        return True
    return False


def copying_if_needed(call: "partial[Any]") -> "partial[Any]":
    return partial(call, copy=None)


class _Number:
    """An array of one element, which converts to a number and still prints as an array."""

    def __init__(self, array: Any) -> None:
        self._array = array

    def __float__(self) -> float:
        return float(_element(self._array))

    def __int__(self) -> int:
        return int(_element(self._array))

    def __str__(self) -> str:
        return str(self._array)

    def __repr__(self) -> str:
        return repr(self._array)


def with_numbers(call: "partial[Any]") -> "partial[Any]":
    if call.func is operator.mod:
        return _with_each(_printable, call)
    return _with_each(lambda value: _element(value) if _is_single(value) else value, call)


def _printable(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_printable, value))
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    return _Number(value) if _is_single(value) else value


def storing_a_number(call: "partial[Any]") -> "partial[Any]":
    array, index, value = call.args
    value = _element(value) if _is_single(value) else with_bare_elements(value)
    return partial(call.func, array, index, value)


def with_shape(call: "partial[Any]") -> "partial[Any]":
    keywords = dict(call.keywords)
    arrays = call.args or (keywords.pop("a"),)
    return partial(call.func, *arrays, keywords.pop("newshape"), **keywords)


def with_method(call: "partial[Any]") -> "partial[Any]":
    keywords = dict(call.keywords)
    keywords["method"] = keywords.pop("interpolation")
    return partial(call.func, *call.args, **keywords)


def with_concrete_types(call: "partial[Any]") -> "partial[Any]":
    types = {getattr(np, old): getattr(np, new) for old, new in ABSTRACT_TYPES.items()}
    return _with_each(lambda x: types.get(x, x) if isinstance(x, type) else x, call)


def with_a_list(call: "partial[Any]") -> "partial[Any]":
    arrays, *others = call.args
    return partial(call.func, list(arrays), *others, **call.keywords)


def summed_by_python(call: "partial[Any]") -> "partial[Any]":
    return partial(sum, call.args[0])


def with_a_whole_count(call: "partial[Any]") -> "partial[Any]":
    if "num" in call.keywords:
        return partial(call, num=int(call.keywords["num"]))
    start, stop, count, *others = call.args
    return partial(call.func, start, stop, int(count), *others, **call.keywords)


def from_buffer(call: "partial[Any]") -> "partial[Any]":
    def read(string: Any, dtype: Any = float, count: int = -1, sep: str = "") -> Any:
        data = string.encode() if isinstance(string, str) else string
        return np.frombuffer(data, dtype, count).copy()

    return partial(read, *call.args, **call.keywords)


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module not in _PLAIN_MODULES or name not in _PLAIN_CLASSES:
            raise ValueError(
                f"the file holds a {module}.{name}, and loading it would run code; "
                "if you trust the file, pass allow_pickle=True"
            )
        return super().find_class(module.replace("numpy.core", _core()), name)


def _core() -> str:
    return "numpy._core" if int(np.__version__.partition(".")[0]) >= 2 else "numpy.core"


def loading_plain_objects(call: "partial[Any]") -> "partial[Any]":
    if "allow_pickle" in call.keywords or len(call.args) != 1 or hasattr(call.args[0], "read"):
        return call

    def load(path: Any) -> Any:
        with open(path, "rb") as file:
            is_first_version = np.lib.format.read_magic(file) == (1, 0)
            file.read(int.from_bytes(file.read(2 if is_first_version else 4), "little"))
            return _PlainUnpickler(file, encoding=call.keywords.get("encoding", "latin1")).load()

    return partial(load, call.args[0])


def tostring(array: Any) -> Any:
    return array.tobytes


def ptp(array: Any) -> Any:
    return partial(np.ptp, array.__array__())


def itemset(array: Any) -> Callable[..., None]:
    flat = array.flat

    def set_item(*arguments: Any) -> None:
        *indices, value = arguments
        index = indices[0] if len(indices) == 1 else tuple(indices) or 0
        (array if isinstance(index, tuple) else flat)[index] = value

    return set_item


def _is_single(value: Any) -> bool:
    """An eager tensor converts to a number through its array."""
    is_array = isinstance(value, np.ndarray) or hasattr(value, "numpy")
    return is_array and all(length == 1 for length in value.shape)


def _element(single: Any) -> Any:
    return np.asarray(single).item()


def _with_each(change: Callable[[Any], Any], call: "partial[Any]") -> "partial[Any]":
    keywords = {name: change(value) for name, value in call.keywords.items()}
    return partial(call.func, *map(change, call.args), **keywords)
