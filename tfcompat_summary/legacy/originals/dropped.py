"""Names that TensorFlow has dropped, each made from its original code and today's classes."""

import collections
import functools
import gc
import importlib.util
import multiprocessing
import os
import queue
import runpy
import signal
import time
import types
import warnings
from typing import Any, List, Optional

import numpy as np
import tensorflow as tf

from ...environment.optional import require
from . import excerpts, loading
from .contrib import views
from .wheels import CONTRIB, KERAS_2_2

_once = functools.lru_cache(maxsize=None)


def _take(file: str, *names: str, **given: Any) -> Any:
    """The first of `names`. The others are its helpers."""
    return excerpts.define(file, names, __name__, **given)[names[0]]


def _in_keras_2(module: str) -> Any:
    loading.require_keras_2("This name")
    package = tf.keras.Model.__module__.partition(".engine")[0]
    return importlib.import_module(f"{package}.{module}")


@_once
def hdf5_matrix() -> Any:
    return _take(
        excerpts.file_in(KERAS_2_2, "keras/utils/io_utils.py"),
        "HDF5Matrix",
        defaultdict=collections.defaultdict,
        h5py=require("h5py"),
        np=np,
    )


@_once
def kernel_converter() -> Any:
    return _take(
        excerpts.file_in(KERAS_2_2, "keras/utils/layer_utils.py"),
        "convert_all_kernels_in_model",
        K=_in_keras_2("backend"),
        convert_kernel=_flip_spatial_axes,
    )


def _flip_spatial_axes(kernel: Any) -> Any:
    """The original's helper indexes with a list of slices, which numpy now refuses."""
    return np.flip(kernel, axis=tuple(range(kernel.ndim - 2)))


@_once
def peephole_cell() -> Any:
    """TensorFlow's stale copy of Keras has it, but on a base class that does not mix."""
    return _take(
        os.path.join(os.path.dirname(tf.__file__), "python/keras/layers/recurrent.py"),
        "PeepholeLSTMCell",
        LSTMCell=_in_keras_2("layers").LSTMCell,
        backend=_in_keras_2("backend"),
        warnings=warnings,
    )


@_once
def pool_terminator() -> Any:
    """Keras 2 still keeps the lists of pools and workers that this function goes through."""
    data_utils = vars(_in_keras_2("utils.data_utils"))
    return _take(
        excerpts.file_in(CONTRIB, "tensorflow_core/python/keras/utils/data_utils.py"),
        "terminate_keras_multiprocessing_pools",
        **{name: data_utils[name] for name in ("_DATA_POOLS", "_WORKER_IDS")},
        **{module.__name__: module for module in (gc, multiprocessing, os, queue, signal, time)},
        get_worker_id_queue=data_utils["get_worker_id_queue"],
    )


@_once
def input_pipeline_hook() -> Any:
    train = tf.compat.v1.train
    return _take(
        excerpts.file_in(CONTRIB, "tensorflow_core/python/data/experimental/ops/iterator_ops.py"),
        *("CheckpointInputPipelineHook", "_CustomSaver", "_Saveable"),
        basic_session_run_hooks=train,
        checkpoint_management=train,
        gen_dataset_ops=importlib.import_module("tensorflow.python.ops.gen_dataset_ops"),
        iterator_ops=importlib.import_module("tensorflow.python.data.ops.iterator_ops"),
        ops=tf.compat.v1,
        saver_lib=importlib.import_module("tensorflow.python.training.saver"),
        session_run_hook=train,
    )


@_once
def embedding_optimizers() -> Any:
    """Only a TPU reads these settings. `TPUEstimator(use_tpu=False)` takes them, as it did."""
    names = [
        f"{kind}Parameters"
        for kind in ("_Optimization", "Adagrad", "Adam", "StochasticGradientDescent")
    ]
    file = excerpts.file_in(CONTRIB, "tensorflow_core/python/tpu/tpu_embedding.py")
    return types.SimpleNamespace(**excerpts.define(file, names, __name__))


@_once
def lite_cells() -> Any:
    return _run_lite("rnn_cell")


@_once
def lite_loops() -> Any:
    return _run_lite("rnn")


def _run_lite(name: str) -> Any:
    """These files import much of TensorFlow's private code, so they get contrib's view of it."""
    file = excerpts.file_in(CONTRIB, f"tensorflow_core/lite/experimental/examples/lstm/{name}.py")
    given = {"__builtins__": views.own_builtins()}
    return types.SimpleNamespace(**runpy.run_path(file, given, f"{__name__}.{name}"))


@_once
def saved_models() -> Any:
    """TensorFlow's stale copy of Keras has this module. A second copy of it is given Keras 2."""
    spec: Any = importlib.util.find_spec("tensorflow.python.keras.saving.saved_model_experimental")
    module: Any = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    vars(module).update(
        backend=_in_keras_2("backend"),
        metrics_lib=_in_keras_2("metrics"),
        model_config=_in_keras_2("saving.legacy.model_config"),
        models_lib=_in_keras_2("models.cloning"),
        optimizer_v1=_in_keras_2("optimizers.optimizer_v1"),
        optimizer_v2=_in_keras_2("optimizers.legacy.optimizer_v2"),
        saving_utils=_in_keras_2("saving.legacy.saving_utils"),
        sequential=_in_keras_2("engine.sequential"),
    )
    module.export_saved_model = _keeping_the_model(module.export_saved_model)
    return module


def _keeping_the_model(export: Any) -> Any:
    """Its copy of the model is for graphs, and making that changes the bases of Keras's classes."""

    @functools.wraps(export)
    def export_saved_model(model: Any, *args: Any, **keywords: Any) -> None:
        parts = (*model._flatten_layers(), *model.metrics)  # noqa: SLF001
        try:
            export(model, *args, **keywords)
        finally:
            for part in parts:
                part.__new__(type(part))  # This is where Keras picks the bases that fit the mode.

    return export_saved_model


def compare_and_bitpack(*, input: Any, threshold: Any, name: Optional[str] = None) -> Any:
    """The twin of a compiled op: whether each value is above the threshold, eight to a byte."""
    with tf.compat.v1.name_scope(name, "CompareAndBitpack"):
        values = tf.convert_to_tensor(input)
        threshold = tf.ensure_shape(tf.convert_to_tensor(threshold, values.dtype), [])
        # The op took booleans as they are, whatever the threshold.
        bits = tf.cast(values if values.dtype == tf.bool else values > threshold, tf.int32)
        shape = tf.shape(bits)
        octets = tf.reshape(bits, tf.concat([shape[:-1], [shape[-1] // 8, 8]], 0))
        return tf.cast(tf.reduce_sum(octets * [128, 64, 32, 16, 8, 4, 2, 1], -1), tf.uint8)


def list_devices() -> List[str]:
    """The eager context still has the list, with the full names that 1.15 gave."""
    context = importlib.import_module("tensorflow.python.eager.context").context()
    context.ensure_initialized()
    return list(context.devices())
