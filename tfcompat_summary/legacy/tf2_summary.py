"""TensorFlow 2's `tf.summary` where it is missing: on TensorFlow 1, and without tensorboard.

TensorFlow 1 and the stand-in get our `summary`. TensorFlow 2 keeps its own writers, and lacks
only the five functions that it borrows from tensorboard.
"""

import functools
import importlib.util
import sys
from typing import Any, Callable, List

from ..environment.quirks import not_converted
from .engine.rows import ON_USE, REPLACE, Row
from .engine.sources import resolve

IN_BOTH = ("scalar", "histogram", "image", "audio", "text")  # Each version has its own.
V1_KEYWORDS = {"tensor", "values", "collections", "family"}
V2_KEYWORDS = {"data", "step", "description", "buckets", "encoding"}

SUMMARY = "tfcompat_summary.summary"
_EXTRAS = f"{__package__}.shims.summary_extras"
_OPS = f"{__package__}.shims.summary_ops"

_SOURCES = {
    "create_file_writer": SUMMARY,
    "create_noop_writer": SUMMARY,
    "flush": SUMMARY,
    "record_if": SUMMARY,
    "should_record_summaries": SUMMARY,
    "write": _EXTRAS,
    "experimental.get_step": f"{SUMMARY}.experimental",
    "experimental.set_step": f"{SUMMARY}.experimental",
    "experimental.summary_scope": _EXTRAS,
}


# They have no sources, because TensorFlow 2 has not removed these names.
_SUMMARY_ROWS = [
    Row(f"tensorflow.summary.{path}", (), f"{module}:{path.rpartition('.')[2]}")
    for path, module in _SOURCES.items()
]
ROWS = [*_SUMMARY_ROWS, Row("tensorflow.name_scope", (), f"{_EXTRAS}:name_scope")]


def rows_for_tf1() -> List[Row]:
    missing = [Row(row.path, (str(row.stand_in),), when=ON_USE) for row in _SUMMARY_ROWS]
    either = [Row(f"tensorflow.summary.{k}", (f"{__name__}:{k}()",), when=REPLACE) for k in IN_BOTH]
    return missing + either


def rows_for_tf2() -> List[Row]:
    if "tensorboard" in sys.modules or importlib.util.find_spec("tensorboard") is not None:
        return []
    return [
        Row(f"{root}.summary.{kind}", (f"{_OPS}:{kind}",), when=REPLACE)
        for root in ("tensorflow", "tensorflow.compat.v2")
        for kind in IN_BOTH
    ]


@functools.lru_cache(maxsize=None)
def _either(kind: str) -> Callable[..., Any]:
    """TensorFlow 1's op, unless the call has version 2's keywords, or our writer is the default."""
    from ..writer.defaults import current

    v1 = resolve([f"tensorflow.python.summary.summary:{kind}"])  # The public name would warn.

    @not_converted
    @functools.wraps(v1)
    def either(*args: Any, **keywords: Any) -> Any:
        has_writer = current.writer is not None and V1_KEYWORDS.isdisjoint(keywords)
        if not has_writer and V2_KEYWORDS.isdisjoint(keywords):
            return v1(*args, **keywords)
        return resolve([f"{SUMMARY}:{kind}"])(*args, **keywords)

    either.__module__ = "tensorflow.summary"  # This is where pickle will look for it.
    return either


scalar, histogram, image, audio, text = (functools.partial(_either, kind) for kind in IN_BOTH)
