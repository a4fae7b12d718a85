"""`tf.Summary` and the other protocol messages.

Without TensorFlow, tensorboard's classes serve, since protobuf's own tools take only real ones.
Where those are missing or broken, ours do.
"""

import contextlib
import functools
import importlib
import importlib.util
from types import SimpleNamespace
from typing import Any

from .engine.rows import Row

_HOMES = {
    "summary_pb2": ("Summary", "HistogramProto", "SummaryMetadata", "SummaryDescription"),
    "event_pb2": ("Event", "SessionLog", "TaggedRunMetadata"),
    "config_pb2": ("RunMetadata",),
}
_PATHS = """
    Summary Event HistogramProto SummaryMetadata SessionLog RunMetadata summary.Summary
    summary.Event summary.SessionLog summary.SummaryDescription summary.TaggedRunMetadata
""".split()
_MODULES = (
    "framework.summary_pb2",
    "framework.tensor_pb2",
    "framework.tensor_shape_pb2",
    "util.event_pb2",
)


def _row(path: str) -> Row:
    name = path.rpartition(".")[2]
    (home,) = [module for module, names in _HOMES.items() if name in names]
    stand_in = f"{__name__}:modules().{home}.{name}"
    return Row(f"tensorflow.{path}", (f"tensorflow:compat.v1.{path}",), stand_in)


ROWS = [
    *map(_row, _PATHS),
    *(
        Row(f"tensorflow.core.{path}", (), f"{__name__}:modules().{path.partition('.')[2]}")
        for path in _MODULES
    ),
]


@functools.lru_cache(maxsize=None)
def modules() -> Any:
    """The `_pb2` modules, as attributes."""
    from .shims import messages as ours

    names = {*_HOMES, *(path.partition(".")[2] for path in _MODULES)}
    spec = importlib.util.find_spec("tensorboard")
    if spec is not None and spec.submodule_search_locations:  # It is no script of that name.
        with contextlib.suppress(Exception):  # A protobuf that does not fit raises all sorts.
            load = importlib.import_module
            return SimpleNamespace(**{n: load(f"tensorboard.compat.proto.{n}") for n in names})
    return SimpleNamespace(**dict.fromkeys(names, ours))
