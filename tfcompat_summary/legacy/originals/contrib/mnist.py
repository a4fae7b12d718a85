"""Finds MNIST's arrays, so that the tutorial's loader has nothing to download."""

import functools
import gzip
import inspect
import os
import tempfile
from typing import Any, Callable, Optional, Tuple

import numpy as np

from ....environment.optional import require
from ....values import Array

MODULE = "tensorflow.contrib.learn.python.learn.datasets.mnist"

_FILES = (
    *("train-images-idx3-ubyte", "train-labels-idx1-ubyte"),
    *("t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte"),
)
_IDX_OF_BYTES = b"\0\0\x08"


def without_download(read_data_sets: Callable[..., Any]) -> Callable[..., Any]:
    """The original reads only the four files as they were published, so it is given such files."""
    signature = inspect.signature(read_data_sets)

    @functools.wraps(read_data_sets)
    def read(*args: Any, **keywords: Any) -> Any:
        given = signature.bind(*args, **keywords).arguments
        if given.get("fake_data") or _needs_no_help(given["train_dir"], given.get("source_url")):
            return read_data_sets(**given)
        arrays = load(os.fspath(given["train_dir"]), given.get("source_url"))
        with tempfile.TemporaryDirectory() as folder:
            for name, array in zip(_FILES, arrays):
                _write_idx(os.path.join(folder, f"{name}.gz"), array)
            return read_data_sets(**{**given, "train_dir": folder})

    return read


def _needs_no_help(folder: str, source_url: Optional[str]) -> bool:
    """Whether the files are there, or the program names a data set that Keras does not have."""
    if all(os.path.isfile(os.path.join(folder, f"{name}.gz")) for name in _FILES):
        return True
    is_in_keras = not source_url or "fashion" in source_url or "/mnist" in source_url
    return not (is_in_keras or any(_find(folder, name) for name in _FILES))


def load(folder: str, source_url: Optional[str]) -> Tuple[Array, ...]:
    """The four arrays from their files; if `folder` has none of them, from Keras's data set."""
    paths = {name: _find(folder, name) for name in _FILES}
    absent = [f"{name}.gz" for name, path in paths.items() if path is None]
    if len(absent) == len(_FILES):
        datasets = require("tensorflow").keras.datasets
        # Fashion-MNIST's own instructions pass its address here.
        is_fashion = "fashion" in (source_url or "")
        train, test = (datasets.fashion_mnist if is_fashion else datasets.mnist).load_data()
        return (*train, *test)
    if absent:  # Filling the gap from Keras could mix two data sets.
        raise FileNotFoundError(f"{folder} has some of MNIST's files, but not {', '.join(absent)}")
    return tuple(_read_idx(path) for path in paths.values() if path)


def _find(folder: str, name: str) -> Optional[str]:
    """The file as it was downloaded, or as an archive tool has unpacked it."""
    names = (f"{name}.gz", name, name.replace("-idx", ".idx"))
    return next(filter(os.path.isfile, (os.path.join(folder, name) for name in names)), None)


def _read_idx(path: str) -> Array:
    """An IDX file is a type code, the number of axes, the size of each, and the bytes."""
    try:
        with (gzip.open if path.endswith(".gz") else open)(path, "rb") as file:
            data = file.read()
        if data[:3] != _IDX_OF_BYTES:
            raise ValueError("it does not start like one")
        shape = np.frombuffer(data, ">u4", count=data[3], offset=4)
        return np.frombuffer(data, np.uint8, offset=4 + shape.nbytes).reshape(shape).copy()
    except (EOFError, OSError, ValueError) as error:
        raise ValueError(f"{path} is not a whole MNIST file: {error}") from None


def _write_idx(path: str, array: Array) -> None:
    with gzip.open(path, "wb", compresslevel=0) as file:
        file.write(_IDX_OF_BYTES + bytes([array.ndim]) + np.array(array.shape, ">u4").tobytes())
        file.write(array.astype(np.uint8).tobytes())
