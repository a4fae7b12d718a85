"""Neighbouring scalars of a `tf.function` share one call into Python, which is most of their cost.

The first makes an op that takes vectors, and each later one puts its tensors into a free place of
those. A scalar joins only if nothing that the program could observe lies in between.
"""

from typing import Any, Callable, List, Optional

from ..environment import quirks
from ..environment.optional import imported
from ..values import MAX_STEP, MIN_STEP, is_tensorflow_value
from .symbolic import call_into_python

_PLACES = 32
_LATEST_GROUP = "_tfcompat_summary_scalars"  # This attribute of a graph dies with the graph.

_Write = Callable[[float, int], object]


def defer(tag: str, write: _Write, value: Any, step: Any, is_wanted: Any) -> Any:
    """An op that calls `write(value, step)` if `is_wanted`. None if the call can join no group."""
    tf = imported("tensorflow")
    graph = quirks.ordered_function_graph()
    if graph is None or not (_is_number(value) and _is_step(step) and _is_number(is_wanted)):
        return None
    group: Optional[_Group] = getattr(graph, _LATEST_GROUP, None)
    with tf.device("/cpu:0"):
        columns = (value, tf.float64), (step, tf.int64), (is_wanted, tf.bool)
        tensors = [_as_scalar(tf, item, dtype) for item, dtype in columns]
        if group is None or not group.has_room():
            group = _Group(tf, tag, tensors)
            setattr(graph, _LATEST_GROUP, group)
    group.add(write, tensors)
    return group.done


def _is_number(value: Any) -> bool:
    if not is_tensorflow_value(value):
        return type(value) in (float, bool) or (type(value) is int and _is_step(value))
    if hasattr(value, "dense_shape") or not hasattr(value, "shape"):
        return False
    tf = imported("tensorflow")
    dtype = tf.as_dtype(value.dtype)
    is_real = dtype.is_floating or dtype.is_integer or dtype.is_bool
    return bool(is_real and tf.TensorShape(value.shape).num_elements() == 1)


def _is_step(step: Any) -> bool:
    if not is_tensorflow_value(step):
        return type(step) is int and MIN_STEP <= step <= MAX_STEP
    return _is_number(step) and step.dtype in ("int32", "int64")


def _as_scalar(tf: Any, item: Any, dtype: Any) -> Any:
    if not is_tensorflow_value(item):
        return tf.constant(dtype.as_numpy_dtype(item))
    return tf.reshape(tf.cast(tf.convert_to_tensor(item), dtype), [])


class _Group:
    def __init__(self, tf: Any, tag: str, like: List[Any]) -> None:
        writes: List[_Write] = []

        def write_each(*vectors: Any) -> None:
            for write, value, step, is_wanted in zip(writes, *[v.tolist() for v in vectors]):
                if is_wanted:
                    write(value, step)

        self._writes = writes
        self._vectors = [tf.stack([tf.zeros([], tensor.dtype)] * _PLACES) for tensor in like]
        self.done = call_into_python(tag, write_each, self._vectors)
        self._graph = self.done.graph
        self._ops_seen = len(self._graph.get_operations())

    def has_room(self) -> bool:
        """Whether one more can be written with the earlier ones, without changing any order."""
        if len(self._writes) == _PLACES or self.done.consumers():
            return False
        return not any(map(_fixes_an_order, self._graph.get_operations()[self._ops_seen :]))

    def add(self, write: _Write, tensors: List[Any]) -> None:
        for vector, tensor in zip(self._vectors, tensors):
            quirks.replace_input(vector.op, len(self._writes), tensor)
        self._writes.append(write)
        self._ops_seen = len(self._graph.get_operations())


def _fixes_an_order(op: Any) -> bool:
    return bool(op.control_inputs or (op.op_def.is_stateful and op.type != "ReadVariableOp"))
