"""Calls inside a graph become ops, which make the same call with real values when they run."""

import threading
from typing import Any, Callable, List, Mapping, Optional, Sequence

from ..environment import quirks
from ..environment.optional import imported
from ..values import MAX_DEPTH, NUMBER_TYPES, is_tensorflow_value

OP_NAME = "write_summary"

_SLOT = object()  # This marks where a tensor was, until the op runs and gives its value.
_MAIN_THREAD = threading.main_thread().ident

_executing_eagerly: Optional[Callable[[], bool]] = None


def must_defer(tag: Any, value: Any, step: Any) -> bool:
    """Whether a call with this value and step has to become an op. It runs for every point."""
    global _executing_eagerly
    if _executing_eagerly is None:
        tf = imported("tensorflow")
        if tf is None:
            return False
        _executing_eagerly = quirks.eager_test(tf)
    if _executing_eagerly():
        # Asking the strategy is slow, so skip it in the main thread, where no replica runs.
        if threading.get_ident() != _MAIN_THREAD and type(value) not in NUMBER_TYPES:
            _refuse_in_replica(imported("tensorflow"), tag)
        return False
    if type(value) not in NUMBER_TYPES or type(step) is not int:
        tensors: List[Any] = []
        _map_tensors((value, step), tensors.append)
        if tensors:
            return True
    return quirks.in_function(imported("tensorflow"))


def defer(tag: Any, call: Callable[..., Any], values: Sequence[Any]) -> Any:
    """An op that runs `call(*values)`, with an array in place of each tensor."""
    tf = imported("tensorflow")
    _refuse_in_replica(tf, tag)
    if quirks.in_xla(tf):
        raise RuntimeError(
            f"tag {tag!r}: nothing can be written from code that XLA compiles; return the value "
            "and write it outside, or set jit_compile=False"
        )
    tensors: List[Any] = []

    def take(value: Any) -> Any:
        tensor = tf.convert_to_tensor(value)
        tensors.append(tf.cast(tensor, tf.float32) if tensor.dtype.name == "bfloat16" else tensor)
        return _SLOT

    # Arrays are copied, because the caller may change them before the op runs.
    template = _map_tensors(values, take, _snapshot)

    def run(*arrays: Any) -> bool:
        remaining = iter(arrays)
        call(*_map_tensors(template, lambda _: next(remaining)))
        return True

    with tf.device("/cpu:0"):
        done = quirks.numpy_function(tf)(run, tensors, tf.bool, name=OP_NAME)
    done.set_shape([])
    return done if quirks.in_function(tf) else done.op  # A tf.function cannot return an op.


def _snapshot(value: Any) -> Any:
    return value.copy() if type(value).__name__ == "ndarray" else value


def _map_tensors(
    value: Any,
    function: Callable[[Any], Any],
    for_others: Callable[[Any], Any] = lambda value: value,
    depth: int = 0,
) -> Any:
    if value is _SLOT or is_tensorflow_value(value):
        return function(value)
    if depth > MAX_DEPTH:  # The call itself will refuse it.
        return value
    if isinstance(value, Mapping):
        return {key: _map_tensors(x, function, for_others, depth + 1) for key, x in value.items()}
    if isinstance(value, (list, tuple)):
        return [_map_tensors(item, function, for_others, depth + 1) for item in value]
    return for_others(value)


def _refuse_in_replica(tf: Any, tag: Any) -> None:
    if quirks.in_one_of_several_replicas(tf):
        raise RuntimeError(
            f"tag {tag!r}: each replica would write its own value for the same step; return the "
            "value from strategy.run, combine it with strategy.reduce, and write it there"
        )
