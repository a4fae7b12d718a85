"""`tf.contrib.summary`. TensorFlow 2 still has its code, partly under new names."""

import functools
import sys
from typing import Any, Callable

from ..environment import quirks
from ..errors import WarnOnce
from .engine.journal import Journal
from .engine.rows import Row

_CONTRIB = "tensorflow.contrib.summary"
_OPS = "tensorflow.python.ops.summary_ops_v2"
_NAMES = """
    SummaryWriter all_summary_ops always_record_summaries audio create_file_writer
    create_summary_file_writer eval_dir flush generic graph histogram image import_event initialize
    never_record_summaries record_summaries_every_n_global_steps scalar should_record_summaries
    summary_writer_initializer_op
""".split()
_NEW_NAMES = {
    "all_summary_ops": "all_v2_summary_ops",
    "flush": "legacy_raw_flush",
    "graph": "graph_v1",
    "should_record_summaries": "_legacy_contrib_should_record_summaries",
}

ROWS = [
    Row(f"{_CONTRIB}.{name}", (f"{_OPS}:{_NEW_NAMES.get(name, name)}", f"{_OPS}:{name}"))
    for name in _NAMES
]

_warn_once = WarnOnce()


def _warn_if_not_recording(write: Callable[..., Any]) -> Callable[..., Any]:
    @quirks.not_converted
    @functools.wraps(write)
    def write_or_warn(name: str, *args: Any, **keywords: Any) -> Any:
        if quirks.records_nothing_by_default():
            _warn_once(
                f"tag {name!r}: tf.contrib.summary writes nothing outside "
                "`with tf.contrib.summary.always_record_summaries():`",
                "not recording",
            )
        return write(name, *args, **keywords)

    return write_or_warn


def _add_warnings(tf: Any, journal: Journal) -> None:
    module = None if quirks.is_tf1(tf) else sys.modules.get(_CONTRIB)
    for kind in ("audio", "generic", "histogram", "image", "scalar"):
        if hasattr(module, kind):
            journal.set(module, kind, _warn_if_not_recording(getattr(module, kind)))


AFTER_IMPORT = {"tensorflow": _add_warnings}
