"""TensorFlow 2's `tf.summary` where it is missing: on TensorFlow 1, and without tensorboard.

TensorFlow 1 and the stand-in get our `summary`. TensorFlow 2 keeps its own writers, and lacks
only the five functions that it borrows from tensorboard.
"""

from ..engine.rows import FOR_OLD_CODE, REPLACE, Row
from . import SHIMS
from .tf1_summary import KINDS_IN_BOTH

_OURS = "tfcompat_summary.summary"
_EXTRAS = f"{SHIMS}.summary_extras"
_SOURCES = {
    "create_file_writer": f"{_OURS}:create_file_writer",
    "create_noop_writer": f"{_OURS}:create_noop_writer",
    "flush": f"{_OURS}:flush",
    "record_if": f"{_OURS}:record_if",
    "should_record_summaries": f"{_OURS}:should_record_summaries",
    "write": f"{_EXTRAS}:write",
    "experimental.get_step": f"{_OURS}.experimental:get_step",
    "experimental.set_step": f"{_OURS}.experimental:set_step",
    "experimental.summary_scope": f"{_EXTRAS}:summary_scope",
}

ROWS = [
    *(Row(f"tensorflow.summary.{path}", stand_in=source) for path, source in _SOURCES.items()),
    Row("tensorflow.name_scope", stand_in=f"{_EXTRAS}:name_scope"),
]

ON_TF1 = [
    *(
        Row(f"tensorflow.summary.{path}", (source,), when=FOR_OLD_CODE)
        for path, source in _SOURCES.items()
    ),
    *(
        Row(
            f"tensorflow.summary.{kind}",
            (f"{SHIMS}.summary_dispatch:on_tf1().{kind}",),
            when=REPLACE,
        )
        for kind in KINDS_IN_BOTH
    ),
]

WITHOUT_TENSORBOARD = [
    Row(f"{root}.summary.{kind}", (f"{SHIMS}.summary_ops:{kind}",), when=REPLACE)
    for root in ("tensorflow", "tensorflow.compat.v2")
    for kind in KINDS_IN_BOTH
]
