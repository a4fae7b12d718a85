"""What Keras 2.2.4 needs from TensorFlow, numpy and Python. No other code is given it."""

import collections.abc
import functools
import importlib
import inspect
import sys
import types
from typing import Any, Callable, Dict, NamedTuple, Optional, Sequence, Tuple

import numpy as np
import tensorflow as tf

from ...environment.optional import require
from ..engine.importlib_bootstrap import ImportFunctions, calling_frame
from ..engine.journal import Journal
from . import scikit_learn_bridge


def serve_imports(is_keras: Callable[[types.FrameType], bool], journal: Journal) -> None:
    """Answer those imports of Keras that would fail, or that load a package it may never use."""
    cudnn = _Module(
        "cudnn_rnn_ops",
        CudnnGRU=functools.partial(_Cudnn, "gru"),
        CudnnLSTM=functools.partial(_Cudnn, "lstm"),
    )
    additions: Dict[str, Dict[str, Any]] = {
        "collections": {"Iterable": collections.abc.Iterable},
        "distutils.version": {"StrictVersion": _release},
        "inspect": {"getargspec": inspect.getfullargspec},
        "scipy.sparse": {"issparse": _is_sparse},
        "tensorflow.contrib.cudnn_rnn.python.ops": {"cudnn_rnn_ops": cudnn},
        "yaml": {"load": _load_yaml},
    }

    def serve(name: str, fromlist: Optional[Sequence[str]]) -> Any:
        is_served = name in additions and is_keras(calling_frame(skip=1))
        return _Module(name, **additions[name]) if is_served else None

    ImportFunctions({name.partition(".")[0] for name in additions}, serve, journal)


def mend(keras: Any) -> None:
    """Give Keras's modules, once they are imported, what their functions will look up."""
    dense_types = (tf.compat.v1.Tensor, tf.compat.v1.Variable)
    ops = _Module(
        "tensorflow.python.framework.ops",
        _TensorLike=(tf.compat.v1.Tensor, tf.IndexedSlices, tf.SparseTensor),
        is_dense_tensor_like=lambda value: isinstance(value, dense_types),
    )
    control_flow = _Module(
        "tensorflow.python.ops.control_flow_ops",
        cond=tf.compat.v1.cond,
        while_loop=tf.compat.v1.while_loop,
    )
    for backend in (keras.backend, keras.backend.tensorflow_backend):
        backend.tf_ops = ops
        backend.control_flow_ops = control_flow
    importlib.__import__("keras.wrappers.scikit_learn")
    scikit_learn_bridge.mend(keras.wrappers.scikit_learn.BaseWrapper)
    # These two data sets hold lists of unlike lengths.
    load = functools.partial(np.load, allow_pickle=True)
    for dataset in (keras.datasets.imdb, keras.datasets.reuters):
        dataset.np = _Module("numpy", array=_ragged_array, load=load)
    _name_history_fields(keras.engine.Layer, "_add_inbound_node")
    _name_history_fields(keras.engine.InputLayer, "__init__")
    _restore_earlier_homes(keras)


def _restore_earlier_homes(keras: Any) -> None:
    """Programs for Keras 2.0 to 2.2.0 import these names from where they were then."""
    keras.backend.common.is_keras_tensor = keras.backend.is_keras_tensor
    keras.layers.noise.InputSpec = keras.layers.InputSpec
    keras.utils.conv_utils.normalize_data_format = keras.backend.normalize_data_format
    for name in ("GeneratorEnqueuer", "OrderedEnqueuer", "Progbar", "Sequence"):
        setattr(keras.engine.training, name, getattr(keras.utils, name))


class _Module(types.ModuleType):
    """A module with some names added. The real one is imported when another name is used."""

    def __init__(self, name: str, **additions: Any) -> None:
        super().__init__(name)
        vars(self).update(additions)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(sys.modules.get(self.__name__) or require(self.__name__), name)


def _release(version: str) -> Tuple[int, ...]:
    return tuple(int(number) for number in version.split(".")[:2])


def _is_sparse(value: Any) -> bool:
    return "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value)


def _load_yaml(text: str) -> Any:
    """PyYAML 6 has no default loader."""
    yaml = require("yaml")
    return getattr(yaml, "full_load", yaml.load)(text)


def _ragged_array(rows: Sequence[Any]) -> Any:
    is_ragged = len({len(row) for row in rows if isinstance(row, list)}) > 1
    return np.array(rows, dtype=object if is_ragged else None)


class _History(NamedTuple):
    layer: Any
    node_index: int
    tensor_index: int


def _name_history_fields(layer_class: Any, method_name: str) -> None:
    """Keras marks a layer's outputs with a plain tuple, which `tf.layers` now reads by name."""
    add_node = getattr(layer_class, method_name)

    @functools.wraps(add_node)
    def add_named_node(layer: Any, *args: Any, **keywords: Any) -> None:
        add_node(layer, *args, **keywords)
        for tensor in layer._inbound_nodes[-1].output_tensors:  # noqa: SLF001
            tensor._keras_history = _History(*tensor._keras_history)  # noqa: SLF001

    setattr(layer_class, method_name, add_named_node)


class _Cudnn:
    """The call that `CuDNNGRU` and `CuDNNLSTM` made through contrib. The op itself is in core."""

    def __init__(self, mode: str, *, input_mode: str, **sizes: int) -> None:
        self._mode = mode
        self._input_mode = input_mode

    def __call__(
        self, inputs: Any, *, input_h: Any, params: Any, is_training: bool, input_c: Any = None
    ) -> Any:
        outputs, h, c, _ = tf.raw_ops.CudnnRNN(
            input=inputs,
            input_h=input_h,
            input_c=tf.constant([], inputs.dtype) if input_c is None else input_c,
            params=params,
            rnn_mode=self._mode,
            input_mode=self._input_mode,
            is_training=is_training,
        )
        return (outputs, h) if input_c is None else (outputs, h, c)
