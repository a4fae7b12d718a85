"""Names that TensorFlow has dropped, each made from its original code and today's classes."""

import collections
import functools
import gc
import importlib
import multiprocessing
import os
import queue
import signal
import time
import warnings
from typing import Any, List

import numpy as np
import tensorflow as tf

from ...environment.optional import require
from . import excerpts, loading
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


def list_devices() -> List[str]:
    """The eager context still has the list, with the full names that 1.15 gave."""
    context = importlib.import_module("tensorflow.python.eager.context").context()
    context.ensure_initialized()
    return list(context.devices())
