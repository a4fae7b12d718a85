"""Private functions of TensorFlow that it has lost, or that would do harm today."""

import contextlib
import functools
import sys
from typing import Any, Callable

from ....environment.optional import require
from ...engine.sources import resolve

tf = require("tensorflow").compat.v1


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


def without_empty_training(dynamic_decode: Callable[..., Any]) -> Callable[..., Any]:
    """In eager mode, Keras now calls a decoder with `training=None`, which none of them takes."""

    @functools.wraps(dynamic_decode)
    def decode(*args: Any, **keywords: Any) -> Any:
        passed_on = keywords.get("decoder_init_kwargs") or {}
        if passed_on.get("training") is None:
            passed_on.pop("training", None)
        return dynamic_decode(*args, **keywords)

    return decode


class RegisteredOps:
    def __getitem__(self, op_type: str) -> Any:
        return resolve(["tensorflow.python.framework.op_def_registry:get"])(op_type)


def layer_rnn_cell() -> Any:
    """The base of the cells in `tf.nn.rnn_cell`, which does not export it."""
    return sys.modules[tf.nn.rnn_cell.GRUCell.__module__].LayerRNNCell


class _AnyLayer(type):
    def __instancecheck__(cls, value: Any) -> bool:
        private = resolve(["tensorflow.python.keras.engine.base_layer:Layer"])
        return isinstance(value, (private, tf.keras.layers.Layer))


class AnyLayer(metaclass=_AnyLayer):
    """For `isinstance`. `tf.layers` and `tensorflow.python.layers` no longer share a base class."""


class _Operation(type):
    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, tf.Operation)

    def __call__(cls, *args: Any, **keywords: Any) -> Any:
        return getattr(tf.Operation, "from_node_def", tf.Operation)(*args, **keywords)


class Operation(metaclass=_Operation):
    """`tf.Operation` with its old constructor, with which graph_editor copies ops."""
