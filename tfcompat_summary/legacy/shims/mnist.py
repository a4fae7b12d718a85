"""`input_data` of TensorFlow's MNIST tutorial, for when the original has not been fetched."""

import os
from typing import Any, NamedTuple, Optional, Tuple

import numpy as np

from ...environment.optional import imported
from ...errors import warn
from ...system.paths import PathLike
from ...values import Array
from ..originals import store, wheels
from ..originals.contrib.mnist import load

NUM_CLASSES = 10
IMAGE_SIZE = 28
IMAGE_PIXELS = IMAGE_SIZE**2


class DataSet:
    """Images of shape (N, height, width, 1) with their labels, handed out in batches."""

    def __init__(
        self,
        images: Array,
        labels: Array,
        fake_data: bool = False,
        one_hot: bool = False,
        dtype: Any = np.float32,
        reshape: bool = True,
        seed: Optional[int] = None,
    ) -> None:
        if fake_data:  # White images of the digit 0, for trying a program out.
            images = np.broadcast_to(np.uint8(255), (10_000, IMAGE_SIZE, IMAGE_SIZE, 1))
            labels = np.zeros(len(images), np.uint8)
            labels = dense_to_one_hot(labels, NUM_CLASSES) if one_hot else labels
        if reshape:
            images = images.reshape(len(images), int(np.prod(images.shape[1:])))
        if np.dtype(getattr(dtype, "as_numpy_dtype", dtype)).kind == "f":
            images = images.astype(np.float32) / 255
        self._images, self._labels = images, labels
        self._num_examples, self._epochs_completed, self._index_in_epoch = len(images), 0, 0
        self._random = np.random if seed is None else np.random.RandomState(seed)

    # Programs assign to the private names, to shuffle or cut a data set.
    images = property(lambda self: self._images)
    labels = property(lambda self: self._labels)
    num_examples = property(lambda self: self._num_examples)
    epochs_completed = property(lambda self: self._epochs_completed)

    def next_batch(
        self, batch_size: int, fake_data: bool = False, shuffle: bool = True
    ) -> Tuple[Array, Array]:
        """The next images and labels. A batch goes on into the next epoch if it has to."""
        if not self._num_examples:
            raise ValueError("this data set is empty")
        images, labels, wanted = [], [], batch_size
        while True:
            if shuffle and self._index_in_epoch == 0:
                order = self._random.permutation(self._num_examples)
                self._images, self._labels = self._images[order], self._labels[order]
            part = slice(
                self._index_in_epoch, min(self._index_in_epoch + wanted, self._num_examples)
            )
            images.append(self._images[part])
            labels.append(self._labels[part])
            wanted, self._index_in_epoch = wanted - (part.stop - part.start), part.stop
            if not wanted:
                return np.concatenate(images), np.concatenate(labels)
            self._epochs_completed, self._index_in_epoch = self._epochs_completed + 1, 0


class Datasets(NamedTuple):
    train: DataSet
    validation: DataSet
    test: DataSet


def dense_to_one_hot(labels_dense: Array, num_classes: int) -> Array:
    return np.eye(num_classes)[labels_dense.ravel()]


def read_data_sets(
    train_dir: PathLike,
    fake_data: bool = False,
    one_hot: bool = False,
    dtype: Any = np.float32,
    reshape: bool = True,
    validation_size: int = 5000,
    seed: Optional[int] = None,
    source_url: Optional[str] = None,
) -> Datasets:
    """MNIST from the four files in `train_dir`; if it has none of them, from Keras's data set."""

    def data_set(images: Array, labels: Array) -> DataSet:
        labels = dense_to_one_hot(labels, NUM_CLASSES) if one_hot else labels
        return DataSet(images[..., None], labels, fake_data, one_hot, dtype, reshape, seed)

    if fake_data:
        return Datasets(*(data_set(np.zeros(0), np.zeros(0, int)) for _ in range(3)))
    _warn_if_seeded(seed)
    images, labels, test_images, test_labels = load(os.fspath(train_dir), source_url)
    if not 0 <= validation_size <= len(images):
        raise ValueError(f"validation_size must be from 0 to {len(images)}, not {validation_size}")
    return Datasets(
        data_set(images[validation_size:], labels[validation_size:]),
        data_set(images[:validation_size], labels[:validation_size]),
        data_set(test_images, test_labels),
    )


def _warn_if_seeded(seed: Optional[int]) -> None:
    """Without a seed, the original's order is as random as ours."""
    graphs = imported("tensorflow.python.framework.ops")
    if graphs and (seed is not None or graphs.get_default_graph().seed is not None):
        advice = store.how_to_fetch(wheels.CONTRIB)
        warn(f"MNIST's batches come in another order than on TensorFlow 1; that order {advice}")
