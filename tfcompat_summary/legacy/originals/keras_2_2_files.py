"""Keras 2.2.4's `.h5` files, in the form that h5py 2 gave them."""

import functools
import re
import sys
from types import FrameType
from typing import Any, Callable

import numpy as np

from ...errors import warn
from ..engine.hooks import after_import
from ..engine.journal import Journal

IsKeras = Callable[[FrameType], bool]


def mend(keras: Any, is_keras: IsKeras, journal: Journal) -> None:
    after_import("h5py", functools.partial(_keep_text_as_bytes, is_keras, journal), journal)
    _warn_of_later_names(keras.engine.saving)
    _explain_foreign_bytecode(keras.layers.core)


def _keep_text_as_bytes(is_keras: IsKeras, journal: Journal, h5py: Any) -> None:
    """h5py 3 decodes an attribute's text, and stores a list of names in another form.

    The class has to change, since a program may open the file and hand it to Keras.
    """
    read = h5py.AttributeManager.__getitem__
    write = h5py.AttributeManager.__setitem__

    @functools.wraps(read)
    def getitem(attributes: Any, name: str) -> Any:
        value = read(attributes, name)
        return _as_bytes(value) if is_keras(sys._getframe(1)) else value

    @functools.wraps(write)
    def setitem(attributes: Any, name: str, value: Any) -> None:
        has_names = isinstance(value, list) and is_keras(sys._getframe(1))
        write(attributes, name, np.asarray(value) if has_names else value)

    journal.set(h5py.AttributeManager, "__getitem__", getitem)
    journal.set(h5py.AttributeManager, "__setitem__", setitem)


def _as_bytes(value: Any) -> Any:
    # An empty list of names is stored as floats, and numpy no longer takes that array as false.
    if isinstance(value, np.ndarray) and (value.dtype == object or value.size == 0):
        return np.array([_as_bytes(item) for item in value], dtype=bytes)
    return value.encode("utf-8", "surrogateescape") if isinstance(value, str) else value


def _warn_of_later_names(saving: Any) -> None:
    """A program may have saved its weights while a later Keras stood in for this one."""
    load_by_name = saving.load_weights_from_hdf5_group_by_name

    @functools.wraps(load_by_name)
    def load(group: Any, *args: Any, **keywords: Any) -> Any:
        version = _as_bytes(group.attrs.get("keras_version", "1")).decode()
        if version.endswith("-tf") or not re.match(r"1|2\.[0-3]\.", version):
            warn(
                f"{group.file.filename} was saved by Keras {version}, whose first unnamed layers "
                "are `dense` and so on, not `dense_1`; by name, their weights go to other layers"
            )
        return load_by_name(group, *args, **keywords)

    saving.load_weights_from_hdf5_group_by_name = load


def _explain_foreign_bytecode(core: Any) -> None:
    load_function = core.func_load

    @functools.wraps(load_function)
    def load(*args: Any, **keywords: Any) -> Any:
        try:
            return load_function(*args, **keywords)
        except (EOFError, SystemError, ValueError) as error:
            raise ValueError(
                "a Lambda layer was saved as another Python's bytecode, which this one cannot "
                "read; build the model in code and call load_weights, or use `run --tf 1.15`"
            ) from error

    core.func_load = load
