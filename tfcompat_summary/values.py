"""Any framework's value as a number, a step, a text or an array.

Frameworks are recognised by what their values can do, and are never imported.
Every error names the tag. Plain Python numbers need no numpy.
"""

import contextlib
import math
import numbers
import sys
import time
from typing import Any, Callable, Dict

from .errors import WarnOnce, describe, is_interruption

Array = Any  # This means numpy.ndarray. numpy must not be imported just for a type.
Number = Any  # bool, int, float, Decimal, Fraction or numpy.longdouble

MAX_DEPTH = 32  # Rows and configs may be nested this deep. The limit also stops cycles.
MIN_STEP = -(2**63)
MAX_STEP = 2**63 - 1

# Types whose values are always single numbers, each with the function that makes a Python number.
# numpy's scalar types are added when they are first seen.
NUMBER_TYPES: Dict[type, Callable[[Any], Number]] = {float: float, int: int, bool: bool}
# For each tensor type that has been seen, a fast function that returns a tensor's one element.
_QUICK_ITEM: Dict[type, Callable[[Any], Any]] = {}
_PYTHON_TYPE_OF_KIND = {"f": float, "i": int, "u": int, "b": bool}


class SymbolicValueError(TypeError):
    """The value belongs to a TensorFlow graph or a JAX trace, and has no content yet."""


class NumberRow(dict):  # type: ignore[type-arg]  # Up to Python 3.8, a Dict is slow to make.
    """A row that was found to hold only text keys and NUMBER_TYPES. It must not be changed.

    The check is a large part of a row's cost, and this type lets later steps skip it.
    """

    __slots__ = ()


def check_tag(tag: Any) -> str:
    if not isinstance(tag, str):
        raise TypeError(f"a tag must be a string, not {type(tag).__name__}: {tag!r}")
    try:
        tag.encode()
    except UnicodeEncodeError:
        # One such tag stops TensorBoard's Python loader for all runs.
        raise ValueError(f"tag {tag!a}: a lone surrogate cannot be stored") from None
    return tag


def to_array(tag: str, value: Any) -> Array:
    """`value` as a numpy array on the host. Masked entries become NaN."""
    import numpy as np

    if type(value) is np.ndarray and value.dtype.kind != "V":
        return value
    try:
        array = np.asarray(_on_host(tag, value))
    except Exception as error:
        if isinstance(error, SymbolicValueError) or is_interruption(error):
            raise
        raise ValueError(
            f"tag {tag!r}: this {type(value).__name__} is not an array ({describe(error)})"
        ) from error
    if array.dtype.kind == "V" and np.can_cast(array.dtype, np.float32):  # such as bfloat16
        array = array.astype(np.float32)
    return array


def is_tensorflow_value(value: Any) -> bool:
    """Whether it is a tensor or a variable, eager or not."""
    in_tensorflow = type(value).__module__.startswith(("tensorflow", "keras", "tf_keras"))
    return in_tensorflow and hasattr(value, "dtype")


def is_message(value: Any, name: str) -> bool:
    """Whether it is the protocol message of that name, from whichever library."""
    return getattr(getattr(value, "DESCRIPTOR", None), "name", None) == name


def _on_host(tag: str, value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        if NUMBER_TYPES.keys() >= set(map(type, value)):
            return value
        return [_on_host(tag, item) for item in value]
    if hasattr(value, "mask") and hasattr(value, "filled"):
        return value.astype(float).filled(math.nan)
    if hasattr(value, "detach") and hasattr(value, "is_sparse"):
        return _from_torch(value)
    if hasattr(value, "__cuda_array_interface__") and hasattr(value, "get"):  # CuPy
        return value.get()
    if is_tensorflow_value(value):
        if hasattr(value, "dense_shape"):
            raise TypeError("it is sparse; make it dense first")
        try:
            content = value.numpy()
        except (AttributeError, NotImplementedError, RuntimeError) as error:
            raise SymbolicValueError(
                f"tag {tag!r}: this {type(value).__name__} belongs to a graph and has no value "
                "yet; pass what session.run or the tf.function returns"
            ) from error
        if isinstance(content, bytes):  # numpy's own type for bytes would drop their last zeros.
            return sys.modules["numpy"].array(content, object)
        return content
    if isinstance(value, getattr(sys.modules.get("jax.core"), "Tracer", ())):
        raise SymbolicValueError(
            f"tag {tag!r}: JAX is tracing this value, as in jax.jit, so it has no content yet; "
            "return it and write it outside, or make the call through jax.debug.callback"
        )
    return value


def _from_torch(tensor: Any) -> Array:
    tensor = tensor.detach().cpu()
    if "sparse" in str(tensor.layout):
        tensor = tensor.to_dense()
    if tensor.is_quantized:
        tensor = tensor.dequantize()
    if tensor.is_floating_point() and tensor.element_size() < 4:  # numpy has no bfloat16
        tensor = tensor.float()
    return tensor.numpy()


def to_real_array(tag: str, value: Any) -> Array:
    """`value` as an array of bools, integers or floats."""
    import numpy as np

    array = to_array(tag, value)
    if array.dtype.kind == "O":
        items = [to_float(tag, item) for item in array.flat]
        return np.array(items, np.float64).reshape(array.shape)
    if array.dtype.kind not in "biuf":
        raise TypeError(
            f"tag {tag!r}: expected real numbers, got {type(value).__name__} of {array.dtype}"
        )
    return array


def to_number(tag: str, value: Any, role: str = "value") -> Number:
    """The one real number in `value`, exactly."""
    convert = NUMBER_TYPES.get(type(value))
    if convert is not None:
        return convert(value)
    quick = _QUICK_ITEM.get(type(value))
    if quick is not None:
        try:
            item = quick(value)
            return NUMBER_TYPES[type(item)](item)
        except Exception as error:  # The slower path below explains what is wrong.
            if is_interruption(error):
                raise
    item = value
    if isinstance(value, (list, tuple)) or hasattr(value, "shape"):
        array = to_array(tag, value)
        if array.size != 1:
            raise ValueError(
                f"tag {tag!r}: the {role} must be one number, "
                f"not {type(value).__name__} of shape {array.shape}"
            )
        convert = _PYTHON_TYPE_OF_KIND.get(array.dtype.kind)
        if convert is not None and array.dtype.itemsize <= 8:
            NUMBER_TYPES[array.dtype.type] = convert
            if is_tensorflow_value(value):
                _QUICK_ITEM[type(value)] = getattr(type(value), "_numpy", type(value).numpy)
            elif type(value).__module__.startswith(("torch", "jax")):
                _QUICK_ITEM[type(value)] = type(value).item
            return convert(array.item())
        item = array.item()
        if array.dtype.kind in "mM":  # Refuse times, for which `item` gives a bare integer.
            item = None

    if isinstance(value, str) and role == "value":  # torch takes "0.5".
        with contextlib.suppress(ValueError):
            return float(value)
    if isinstance(item, numbers.Real):
        return item
    if not isinstance(item, (numbers.Complex, str, bytes)):
        if isinstance(item, numbers.Number):  # Decimal
            return item
        if hasattr(item, "__index__"):
            return int(item)
        if hasattr(item, "__float__"):
            return float(item)
    raise TypeError(f"tag {tag!r}: the {role} must be a real number, not {type(value).__name__}")


def to_float(tag: str, value: Any, role: str = "value") -> float:
    """The number in `value` as a float. What is finite stays finite."""
    number = to_number(tag, value, role)
    if type(number) is float:
        return number
    try:
        result = float(number)
        if not math.isinf(result) or result == number:
            return result
    except OverflowError:
        pass
    return sys.float_info.max if number > 0 else -sys.float_info.max


def to_step(tag: str, value: Any, warn: WarnOnce) -> int:
    number = to_number(tag, value, "step")
    if number != number or not MIN_STEP <= number <= MAX_STEP:
        shown = format(to_float(tag, number), "g")
        raise ValueError(f"tag {tag!r}: the step must fit a 64-bit integer, but is {shown}")
    step = int(number)
    if step != number:
        warn(f"tag {tag!r}: steps are whole numbers, so {number} is stored as {step}", "step")
    return step


def to_wall_time(tag: str, value: Any) -> float:
    if value is None:
        return time.time()
    seconds = to_float(tag, value, "wall time")
    if not math.isfinite(seconds):  # TensorBoard would hide the rest of the file.
        raise ValueError(f"tag {tag!r}: the wall time must be finite, but is {seconds}")
    return seconds


def to_text(tag: str, value: Any) -> str:
    """The one string in `value`. Bytes are read as UTF-8, with escapes for what is not."""
    item = value
    if not isinstance(value, (str, bytes)) and hasattr(value, "shape"):
        array = to_array(tag, value)
        item = array.item() if array.size == 1 else None
    if isinstance(item, bytes):
        return item.decode("utf-8", "backslashreplace")
    if not isinstance(item, str):
        raise TypeError(f"tag {tag!r}: expected a string, got {type(value).__name__}")
    return item
