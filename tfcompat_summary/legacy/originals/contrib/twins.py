"""Compiled ops and private functions that TensorFlow has lost, made of what it still has."""

import contextlib
import sys
from typing import Any, Callable, Dict, Optional

from ....environment.optional import require
from ...engine.sources import resolve

tf = require("tensorflow").compat.v1


def gather_tree(
    step_ids: Any,
    parent_ids: Any,
    max_sequence_lengths: Any,
    end_token: Any,
    name: Optional[str] = None,
) -> Any:
    """Whole beams, from each step's tokens and parents by time, batch and beam."""
    with tf.name_scope(name, "GatherTree"):
        step_ids = tf.convert_to_tensor(step_ids)
        parent_ids = tf.convert_to_tensor(parent_ids, step_ids.dtype)
        end_token = tf.convert_to_tensor(end_token, step_ids.dtype)
        steps, batch_size, width = tf.unstack(tf.shape(step_ids), 3)
        is_real = tf.range(steps)[:, None, None] < tf.reshape(max_sequence_lengths, [1, -1, 1])

        def go_back(later: Any, step: Any) -> Any:
            beams = later[1]
            tokens, parents, is_inside = step
            beams = tf.where_v2(is_inside, beams, 0)
            return (
                tf.where_v2(is_inside, tf.gather(tokens, beams, batch_dims=1), end_token),
                tf.where_v2(is_inside, tf.gather(parents, beams, batch_dims=1), later[1]),
            )

        last = tf.tile(tf.range(width)[None], [batch_size, 1])
        last.set_shape(step_ids.shape[1:])
        tokens, _ = tf.scan(go_back, (step_ids, parent_ids, is_real), (last, last), reverse=True)
        ends_before = tf.cumsum(tf.cast(tf.equal(tokens, end_token), tf.int32), exclusive=True)
        beams = tf.where_v2(ends_before > 0, end_token, tokens)
        beams.set_shape(step_ids.shape)
        return beams


def sparse_feature_cross_v2(
    indices: Any,
    values: Any,
    shapes: Any,
    dense: Any,
    hashed_output: bool,
    num_buckets: int,
    **keywords: Any,
) -> Any:
    cross = resolve(["tensorflow.python.ops.gen_sparse_ops:sparse_cross"])
    return cross(indices, values, shapes, dense, hashed_output, num_buckets, **keywords)


def image_projective_transform_v2(images: Any, **keywords: Any) -> Any:
    return tf.raw_ops.ImageProjectiveTransformV2(images=images, **keywords)


OPS: Dict[str, Callable[..., Any]] = {
    op.__name__: op for op in (gather_tree, image_projective_transform_v2, sparse_feature_cross_v2)
}


def register_nothing(*args: Any, **keywords: Any) -> Callable[[Any], Any]:
    """For registries that are gone, or that other code reads. Some are used as decorators."""
    return lambda decorated: decorated


def register_gradient(op_type: str) -> Callable[[Any], Any]:
    def register(gradient: Any) -> Any:
        with contextlib.suppress(KeyError):  # The op has moved into TensorFlow, with its gradient.
            tf.RegisterGradient(op_type)(gradient)
        return gradient

    return register


def remove_undocumented(module_name: str, *args: Any, **keywords: Any) -> None:
    """`contrib.framework` would also strip TensorFlow's own `nest`."""
    if module_name.startswith("tensorflow.contrib."):
        remove = resolve(["tensorflow.python.util.all_util:remove_undocumented"])
        remove(module_name, *args, **keywords)


class RegisteredOps:
    def __getitem__(self, op_type: str) -> Any:
        return resolve(["tensorflow.python.framework.op_def_registry:get"])(op_type)


def layer_rnn_cell() -> Any:
    """The base of the cells in `tf.nn.rnn_cell`, which does not export it."""
    return sys.modules[tf.nn.rnn_cell.GRUCell.__module__].LayerRNNCell


class _AnyLayer(type):
    def __instancecheck__(cls, value: Any) -> bool:
        private = resolve(["tensorflow.python.keras.engine.base_layer:Layer"])
        return isinstance(value, (private, tf.keras.layers.Layer, tf.layers.Layer))


class AnyLayer(metaclass=_AnyLayer):
    """For `isinstance`. `tf.layers` and `tensorflow.python.layers` no longer share a base class."""
