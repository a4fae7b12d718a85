"""What tf_slim needs from TensorFlow, beyond the private names in the catalogue."""

import types
from typing import Any

from ...environment.optional import require
from ..engine.journal import Journal


def find_batch_norm(module: Any, journal: Journal) -> None:
    """`tensorflow.python.layers.normalization` looks for Keras 2's layer where it no longer is."""
    if "__getattr__" in vars(module):
        journal.set(module, "normalization", _Layers("normalization"))


class _Layers(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name not in ("BatchNormalization", "batch_normalization"):
            raise AttributeError(name)
        return getattr(require("tensorflow").compat.v1.layers, name)
