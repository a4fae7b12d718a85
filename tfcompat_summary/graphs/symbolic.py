"""Calls inside a graph become ops, which make the same call with real values when they run."""

import threading
from typing import Any, Callable, List, Mapping, Sequence, Tuple

from ..environment import quirks
from ..environment.optional import imported
from ..values import MAX_DEPTH, NUMBER_TYPES, is_tensorflow_value

OP_NAME = "write_summary"

_SLOT = object()  # This marks where a tensor was, until the op runs and gives its value.
_MAIN_THREAD = threading.main_thread().ident

_graph_stack: Any = None
_executing_eagerly: Callable[[], bool] = bool


def must_defer(value: Any, step: Any) -> bool:
    """Whether a call with this value and step has to become an op. It runs for every point."""
    if _graph_stack is None and not _find_tensorflow():
        return False
    if type(value) in NUMBER_TYPES and (type(step) is int or step is None):
        entered = _graph_stack.stack
        return entered[-1].building_function and not _executing_eagerly() if entered else False
    if _executing_eagerly():
        # Asking the strategy is slow, so skip it in the main thread, where no later replica runs.
        is_main = threading.get_ident() == _MAIN_THREAD
        return not is_main and type(value) not in NUMBER_TYPES and in_later_replica()
    tensors: List[Any] = []
    _map_tensors((value, step), tensors.append)
    return bool(tensors) or quirks.in_function()


def _find_tensorflow() -> bool:
    global _executing_eagerly, _graph_stack
    tf = imported("tensorflow")
    if tf is not None:
        _executing_eagerly = quirks.eager_test(tf)
        _graph_stack = quirks.graph_stack()
    return _graph_stack is not None


def in_later_replica() -> bool:
    """Whether `strategy.run` has run this code before, for another device of this process."""
    replica = quirks.replica()
    return replica is not None and not replica.is_first_in_process


def defer(tag: Any, call: Callable[..., Any], values: Sequence[Any]) -> Any:
    """An op that runs `call(*values)`, with an array in place of each tensor."""
    tf = imported("tensorflow")
    tensors: List[Any] = []

    def take(value: Any) -> Any:
        tensor = tf.convert_to_tensor(value)
        tensors.append(tf.cast(tensor, tf.float32) if tensor.dtype.name == "bfloat16" else tensor)
        return _SLOT

    # Arrays are copied, because the caller may change them before the op runs.
    template = _map_tensors(values, take, _snapshot)

    def call_with(*arrays: Any) -> None:
        remaining = iter(arrays)
        call(*_map_tensors(template, lambda _: next(remaining)))

    return call_into_python(tag, call_with, tensors)


def call_into_python(tag: str, call: Callable[..., None], tensors: List[Any]) -> Any:
    """An op that calls `call` with an array for each of `tensors`."""
    tf = imported("tensorflow")
    if quirks.in_xla(tf):
        raise RuntimeError(
            f"tag {tag!r}: nothing can be written from code that XLA compiles; return the value "
            "and write it outside, or set jit_compile=False"
        )

    def run(*arrays: Any) -> Tuple[()]:
        call(*arrays)
        return ()  # TensorFlow would take long to turn any result into a tensor.

    with tf.device("/cpu:0"):
        op = quirks.numpy_function(tf)(run, tensors, [], name=OP_NAME)
        if not quirks.in_function():
            return op
        with tf.control_dependencies([op]):
            return tf.constant(True)  # A tf.function cannot return an op.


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
