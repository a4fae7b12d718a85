"""The `_pb2` modules, for a program that has no TensorFlow.

tensorboard's classes come first, since protobuf's own tools take only real messages. Where those
are missing or broken, ours serve.
"""

import contextlib
import functools
import importlib
import importlib.util
from types import SimpleNamespace
from typing import Any

from . import messages

_NAMES = ("config_pb2", "event_pb2", "summary_pb2", "tensor_pb2", "tensor_shape_pb2")


@functools.lru_cache(maxsize=None)
def modules() -> Any:
    """An object that has them as attributes."""
    spec = importlib.util.find_spec("tensorboard")
    if spec is not None and spec.submodule_search_locations:  # It is no script of that name.
        with contextlib.suppress(Exception):  # A protobuf that does not fit raises all sorts.
            load = importlib.import_module
            return SimpleNamespace(**{n: load(f"tensorboard.compat.proto.{n}") for n in _NAMES})
    return SimpleNamespace(**dict.fromkeys(_NAMES, messages))
