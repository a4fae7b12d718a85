"""Changes to TensorFlow 2's own writers, for programs that mix them with the old API."""

import contextlib
import functools
from typing import Any

from ...environment import quirks
from ..catalogue import TF_1
from ..engine.journal import Journal
from ..engine.old_names import OldMember
from ..engine.sources import resolve
from . import rule


def share_cache(tf: Any, journal: Journal) -> None:
    """Make TensorFlow's hooks use our FileWriterCache. A second live file would hide the first."""
    if not quirks.is_tf1(tf):
        with contextlib.suppress(AttributeError, ImportError):
            theirs = resolve(["tensorflow.python.summary.writer.writer_cache:FileWriterCache"])
            ours = resolve([f"{__package__}.file_writer:FileWriterCache"])
            for method in ("get", "clear"):
                journal.set(theirs, method, vars(ours)[method])


def add_old_method(tf: Any, journal: Journal) -> None:
    """Give `create_file_writer`'s result an `add_summary`, for loggers that were ported halfway."""
    if hasattr(tf, "summary") and not quirks.is_tf1(tf):
        member = OldMember(
            "add_summary",
            get=lambda writer: functools.partial(_add_summary, writer),
            shows=functools.partial(rule.sees, TF_1),
        )
        journal.set(tf.compat.v2.summary.SummaryWriter, "add_summary", member)


def _add_summary(writer: Any, summary: Any, global_step: Any = None) -> None:
    import tensorflow as tf

    data = summary.SerializeToString() if hasattr(summary, "SerializeToString") else summary
    step = 0 if global_step is None else int(global_step)
    v2 = tf.compat.v2.summary
    with writer.as_default(), v2.record_if(True):
        v2.experimental.write_raw_pb(data, step)
    writer.flush()
