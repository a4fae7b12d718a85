"""The parts of Keras 2 that the rows of `keras` lead to."""

import importlib
from typing import Any

from ..catalogue import NEEDS_1_15
from . import graph_era


def public_api() -> Any:
    import tensorflow as tf

    return tf.compat.v1.keras if graph_era.holds_everywhere() else tf.keras


def private_code() -> Any:
    return importlib.import_module(public_api().Model.__module__.partition(".engine")[0])


def tensorboard_callback() -> Any:
    from .keras_callback import old_class

    callbacks = public_api().callbacks
    return old_class(callbacks.Callback) if graph_era.holds_everywhere() else callbacks.TensorBoard


def image_dim_ordering() -> str:
    return "th" if public_api().backend.image_data_format() == "channels_first" else "tf"


def set_image_dim_ordering(dim_ordering: str) -> None:
    data_format = {"th": "channels_first", "tf": "channels_last"}[dim_ordering]
    public_api().backend.set_image_data_format(data_format)


def multi_gpu_model(model: Any, gpus: Any = None, *options: Any, **keywords: Any) -> Any:
    """Programs import it whether or not they have several GPUs, so only a call fails."""
    raise ValueError(f"keras.utils.multi_gpu_model {NEEDS_1_15}")
