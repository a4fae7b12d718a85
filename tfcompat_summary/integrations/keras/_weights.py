"""A model's weights as histograms, images and embeddings."""

import re
from typing import Any, List, Optional

from ...encoders.tf2_forms import HISTOGRAM, IMAGES
from ...tables.text_files import read_text
from ...values import Array, to_real_array
from ...writer import SummaryWriter, run_writer_of

_MAX_IMAGES = 3


def write_weights(writer: SummaryWriter, model: Any, epoch: int, with_images: bool) -> None:
    run = run_writer_of(writer)
    for layer in model.layers:
        for weight, array in zip(layer.weights, layer.get_weights()):
            # Keras 3 names every kernel "kernel", and keeps the rest in `path`.
            name = getattr(weight, "path", weight.name).replace(":", "_")
            values = [HISTOGRAM.encode(f"{name}/histogram", array, "", run.warn, None)]
            images = _as_images(to_real_array(name, array), layer) if with_images else None
            if images is not None:
                values.append(IMAGES.encode(f"{name}/image", images, "", run.warn, _MAX_IMAGES))
            run.write_values(values, epoch, wall_time=None)


def write_images(writer: SummaryWriter, tag: str, weight: Any, epoch: int) -> None:
    run = run_writer_of(writer)
    images = _as_images(to_real_array(tag, weight), layer=None)
    if images is not None:
        value = IMAGES.encode(tag, images, "", run.warn, _MAX_IMAGES)
        run.write_values([value], epoch, wall_time=None)


def _as_images(weight: Array, layer: Any) -> Optional[Array]:
    """The weight as NHWC images, or None if it has no such form.

    A vector becomes one row, a matrix one wide image, and a third axis counts the images.
    """
    array = weight.squeeze().astype(float).clip(0, 1)
    if array.ndim == 1:
        return array[None, None, :, None]
    if array.ndim == 2:
        return (array.T if array.shape[0] > array.shape[1] else array)[None, ..., None]
    if array.ndim == 3:
        channels_first = getattr(layer, "data_format", None) == "channels_first"
        return (array if channels_first else array.transpose(2, 0, 1))[..., None]
    return array if array.ndim == 4 and array.shape[-1] in (1, 3, 4) else None


def embedding_layers(model: Any) -> List[Any]:
    return [layer for layer in model.layers if hasattr(layer, "embeddings_initializer")]


def write_embedding(
    writer: SummaryWriter, layer: Any, labels_path: Optional[str], epoch: int
) -> None:
    """The file has one label a line. If it has several columns, its first line is a header."""
    header = None
    labels = None
    if labels_path is not None:
        labels = [line.split("\t") for line in re.split(r"\r?\n", read_text(labels_path)) if line]
        header = labels.pop(0) if labels and len(labels[0]) > 1 else None
    writer.add_embedding(
        layer.get_weights()[0], labels, global_step=epoch, tag=layer.name, metadata_header=header
    )
