"""TensorFlow 1's `add_summary` on TensorFlow 2's writer, for loggers that were ported halfway."""

import functools
from typing import Any

from ..environment import quirks
from .engine.journal import Journal
from .engine.on_use import OnUseMember


def _add_summary(writer: Any, summary: Any, global_step: Any = None) -> None:
    import tensorflow as tf

    data = summary.SerializeToString() if hasattr(summary, "SerializeToString") else summary
    step = 0 if global_step is None else int(global_step)
    v2 = tf.compat.v2.summary
    with writer.as_default(), v2.record_if(True):
        v2.experimental.write_raw_pb(data, step)
    writer.flush()


def _add_method(tf: Any, journal: Journal) -> None:
    if hasattr(tf, "summary") and not quirks.is_tf1(tf):
        member = OnUseMember("add_summary", lambda writer: functools.partial(_add_summary, writer))
        journal.set(tf.compat.v2.summary.SummaryWriter, "add_summary", member)


AFTER_IMPORT = {"tensorflow": _add_method}
