"""Neighbouring scalars of a `tf.function` share one call into Python, which is most of their cost.

The first makes an op that takes vectors, and each later one puts its tensors into a free place of
those. A scalar joins only if nothing that the program could observe lies in between.
"""

import functools
import itertools
from typing import Any, Callable, List, NamedTuple, Optional, Tuple

from ..environment import quirks
from ..environment.optional import imported
from ..values import MAX_STEP, MIN_STEP, is_tensorflow_value
from .symbolic import call_into_python

_PLACES = 32
_LATEST_GROUP = "_tfcompat_summary_scalars"  # This attribute of a graph dies with the graph.

Point = Tuple[str, float, int]  # A tag, its value and its step.


class Target(NamedTuple):
    """Where scalars go. Neighbours with the same target are written in one call."""

    write: Callable[[List[Point]], None]
    owner: object
    """The op holds the writer's owner, so that the writer does not end while the op can run."""


def defer(target: Target, tag: str, value: Any, step: Any, is_wanted: Any) -> Any:
    """An op that writes the point if `is_wanted`. None if the call can join no group."""
    tf = imported("tensorflow")
    graph = quirks.ordered_function_graph()
    if graph is None or not (_is_number(value) and _is_step(step) and _is_number(is_wanted)):
        return None
    group: Optional[_Group] = getattr(graph, _LATEST_GROUP, None)
    is_float32 = is_tensorflow_value(value) and tf.as_dtype(value.dtype).base_dtype == tf.float32
    value_type = tf.float32 if is_float32 else tf.float64
    with tf.device("/cpu:0"):
        columns = (value, value_type), (step, tf.int64), (is_wanted, tf.bool)
        tensors = [_as_scalar(tf, item, dtype) for item, dtype in columns]
        if group is None or not group.has_room():
            group = _Group(tf, tag)
            setattr(graph, _LATEST_GROUP, group)
    group.add(target, tag, tensors)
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
    # Even a needless reshape is made: it takes on the control dependencies that `has_room` seeks.
    return tf.reshape(tf.cast(tf.convert_to_tensor(item), dtype), [])


class _Group:
    def __init__(self, tf: Any, tag: str) -> None:
        self._batches: List[Tuple[Target, List[str]]] = []
        self._used = 0
        # Values of float32 get a vector of their own, which one op casts. A place that a vector
        # does not use holds -0.0, the only number whose addition changes no other.
        narrow, wide, steps, wanted = vectors = [
            tf.stack([tf.constant(dtype.as_numpy_dtype(-0.0))] * _PLACES)
            for dtype in (tf.float32, tf.float64, tf.int64, tf.bool)
        ]
        self._vector_of = {vector.dtype: vector for vector in vectors}
        columns = [tf.cast(narrow, tf.float64) + wide, steps, wanted]
        self.done = call_into_python(tag, functools.partial(_write, self._batches), columns)
        self._graph = self.done.graph
        self._ops_seen = len(self._graph.get_operations())

    def has_room(self) -> bool:
        """Whether one more can be written with the earlier ones, without changing any order."""
        if self._used == _PLACES or self.done.consumers():
            return False
        return not any(map(_fixes_an_order, self._graph.get_operations()[self._ops_seen :]))

    def add(self, target: Target, tag: str, tensors: List[Any]) -> None:
        for tensor in tensors:
            quirks.replace_input(self._vector_of[tensor.dtype].op, self._used, tensor)
        if not self._batches or self._batches[-1][0].write != target.write:
            self._batches.append((target, []))
        self._batches[-1][1].append(tag)
        self._used += 1
        self._ops_seen = len(self._graph.get_operations())


def _write(batches: List[Tuple[Target, List[str]]], *columns: Any) -> None:
    values, steps, wanted = [iter(column.tolist()) for column in columns]
    for target, tags in batches:  # Each batch takes as many places as it has tags.
        points = list(itertools.compress(zip(tags, values, steps), wanted))
        if points:
            target.write(points)


def _fixes_an_order(op: Any) -> bool:
    return bool(op.control_inputs or (op.op_def.is_stateful and op.type != "ReadVariableOp"))
