"""`tf.summary.FileWriter` and `FileWriterCache`, under their names of each age."""

import contextlib
from typing import Any

from ..environment.quirks import is_tf1
from ..pickles import serve_lost_names
from .engine.journal import Journal
from .engine.rows import REPLACE, Row
from .engine.sources import resolve

_HOME = f"{__package__}.shims.file_writer"
_WRITER, _CACHE = f"{_HOME}:FileWriter", f"{_HOME}:FileWriterCache"

ROWS = [
    Row("tensorflow.summary.FileWriter", (_WRITER,), _WRITER, REPLACE),
    Row("tensorflow.summary.FileWriterCache", (_CACHE,), _CACHE, REPLACE),
    Row("tensorflow.train.SummaryWriter", (_WRITER,), _WRITER),
    Row("tensorflow.train.SummaryWriterCache", (_CACHE,), _CACHE),
]


def _share_cache(tf: Any, journal: Journal) -> None:
    """Make TensorFlow's hooks use our cache. A second live file would hide the first."""
    if not is_tf1(tf):
        with contextlib.suppress(AttributeError, ImportError):
            theirs = resolve(["tensorflow.python.summary.writer.writer_cache:FileWriterCache"])
            for method in ("get", "clear"):
                journal.set(theirs, method, vars(resolve([_CACHE]))[method])


AFTER_IMPORT = {"tensorflow": _share_cache}

serve_lost_names(__name__)  # The first release had the classes here, and its pickles say so.
