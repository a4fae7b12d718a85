"""Patches and unpatches one real TensorFlow in many ways. `python lifecycle.py before|after`."""

import builtins
import functools
import importlib.util
import inspect
import pickle
import sys

from tfcompat_summary import patch, unpatch
from tfcompat_summary.legacy import catalogue
from tfcompat_summary.legacy.engine.rows import AT_IMPORT

ROWS = [row for row in catalogue.rows()["tensorflow"] if row.sources and row.when in AT_IMPORT]

SPELLINGS = """
from tensorflow.summary import FileWriter, scalar
import tensorflow.summary
import tensorflow.train as train
from tensorflow.train import SummaryWriter, summary_iterator
from tensorflow import Summary, summary
from tensorflow.python.pywrap_tensorflow import EventsWriter
import tensorflow.python.client._pywrap_events_writer
from tensorflow.python import _pywrap_events_writer, pywrap_tensorflow
import tensorflow.compat
from tensorflow.summary import *; merge_all
""".strip().splitlines()
TF2_SPELLINGS = """
import tensorflow.compat.v1 as v1; assert v1.summary.FileWriter is ours
import tensorflow.compat.v2 as v2; assert v2.compat.v1.summary.FileWriter is ours
from tensorflow.compat.v1.summary import FileWriter; assert FileWriter is ours
from tensorflow.compat.v1 import summary; assert summary.FileWriter is ours
from tensorflow.compat import v1; assert v1.train.SummaryWriter is ours
import tensorflow.contrib.summary as summary; summary.create_file_writer
import tensorflow.compat.v2.summary
import tensorflow.python._pywrap_events_writer as module; module.EventsWriter
import tensorflow.python.client._pywrap_events_writer as module; module.EventsWriter
import tensorflow.python.pywrap_tensorflow as module; module.EventsWriter
""".strip().splitlines()


def lookup(path):
    parts = path.split(".")
    start = 2 if parts[1] == "python" else 1
    return functools.reduce(getattr, parts[start:], sys.modules[".".join(parts[:start])])


def check_spellings(tf2):
    from tfcompat_summary.legacy.shims.file_writer import FileWriter

    expected = {row.path: lookup(row.path) for row in ROWS}
    for statement in SPELLINGS + TF2_SPELLINGS * tf2:
        exec(statement, {"ours": FileWriter})
        assert {path: lookup(path) for path in expected} == expected, statement
    assert (expected["tensorflow.summary.FileWriter"] is FileWriter) == tf2


def state(tf):
    """All that the patch could leave behind, as a set of facts."""
    v1 = getattr(tf.compat, "v1", tf)
    modules = [tf, tf.summary, tf.train, v1, v1.summary, v1.train]
    modules += [sys.modules["tensorflow.python"], lookup("tensorflow.python.pywrap_tensorflow")]
    asked = {name.path.rpartition(".")[2] for name in ROWS} | {"Session"}
    facts = {("path", *tf.__path__), (*sys.meta_path, builtins.__import__, importlib.import_module)}
    cache = sys.modules["tensorflow.python.summary.writer.writer_cache"].FileWriterCache
    facts.add((cache.get, cache.clear))
    for index, module in enumerate(modules):
        facts |= {(index, "holds", k, id(v)) for k, v in vars(module).items() if k[:2] != "__"}
        facts |= {(index, "gives", name) for name in asked if hasattr(module, name)}
        facts |= {(index, "exports", name) for name in vars(module).get("__all__", ())}
    for name, module in sys.modules.items():
        # Others are imported along the way, and may stay.
        public = name.count(".") == 1 or any(row.path.startswith(name) for row in ROWS)
        if name.startswith("tensorflow.") and public:
            facts.add((name, id(module)))
    return facts


def check_unchanged(tf, before):
    assert state(tf) == before, state(tf) ^ before


def patch_before_import():
    handle = patch()
    assert not [name for name in sys.modules if name.startswith(("tensorflow", "google.proto"))]
    assert not [name for name in handle.restored if name.startswith("tensorflow")]
    from tensorflow.train import SummaryWriter  # noqa: F401

    tf = sys.modules["tensorflow"]
    tf2 = tf.__version__[0] == "2"
    assert "tfcompat" not in repr(type(tf.__spec__.loader))
    check_spellings(tf2)
    assert "tensorflow.train.SummaryWriter" in handle.restored
    assert ("tensorflow.Summary" in handle.restored) == tf2
    if tf2:
        assert len({row.path for row in ROWS} - set(handle.restored)) == 1  # its own home
        assert pickle.loads(pickle.dumps(tf.summary.scalar)) is tf.summary.scalar
        check_what_is_gone(tf)
    unpatch()
    assert handle.restored == [] and not hasattr(tf.train, "SummaryWriter")


def patch_after_import():
    import tensorflow as tf

    tf2 = tf.__version__[0] == "2"
    held = tf.summary
    if tf2:
        exec("from tensorflow.summary import scalar; import tensorflow.compat.v1.summary", {})
    if tf.__version__.startswith("2.8."):  # There, this name replaces itself at its first use.
        dir(tf.compat.v1.keras)
    inspect.stack(), state(tf)  # Looking makes TensorFlow load things.
    before = state(tf)

    with patch():
        assert held.FileWriter is tf.summary.FileWriter
        patched = state(tf)
        with patch():
            patch()
        check_unchanged(tf, patched)
    check_unchanged(tf, before)

    if tf2:
        patch()
        patched = state(tf)
        with patch(v1=True):
            check_v1(tf)
        check_unchanged(tf, patched)
        assert tf.constant(1).numpy() == 1 and tf.TensorShape([3])[0].__class__ is int
        unpatch()
        check_unchanged(tf, before)

    patch()
    check_spellings(tf2)
    unpatch()
    unpatch()
    assert hasattr(tf, "Summary") != tf2 and not hasattr(tf, "scalar_summary")


def check_v1(tf):
    from tensorflow.nn import xw_plus_b

    x = tf.placeholder(tf.float32, [1, 1])
    with tf.Session() as session:
        assert session.run(xw_plus_b(x, x, [1.0]), {x: [[3]]}) == 10
    if int(tf.__version__.split(".")[1]) < 16:  # Keras 3 has no sessions.
        exec("from tensorflow.keras.backend import set_session", {})
    assert tf.train.summary_iterator.__module__.startswith("tfcompat_summary")
    inspect.stack()  # Touches every module, as debuggers and loggers do.


def check_what_is_gone(tf):
    for statement, kind, name in [
        ("tf.contrib.seq2seq", AttributeError, "seq2seq"),
        ("import tensorflow.contrib.cudnn_rnn", ModuleNotFoundError, "cudnn_rnn"),
        ("from tensorflow.contrib import cudnn_rnn", ImportError, "cudnn_rnn"),
        ("from tensorflow.contrib.eager.python import tfe", ModuleNotFoundError, "eager"),
        ("from tensorflow.contrib.summary import absent", ImportError, "summary.absent"),
    ]:
        error = error_of(statement, kind, tf)
        assert f"tensorflow.contrib.{name} needs" in error and "fetch`" in error, statement
    for statement, kind in [
        ("tf.Session", AttributeError),
        ("from tensorflow import Session", ImportError),
    ]:
        assert "--v1" in error_of(statement, kind, tf), statement
    assert not hasattr(tf.contrib, "cudnn_rnn")
    assert importlib.util.find_spec("tensorflow.contrib.cudnn_rnn") is None
    assert importlib.util.find_spec("tensorflow.contrib.crf") is not None


def error_of(statement, kind, tf):
    try:
        exec(statement, {"tf": tf})
    except kind as error:
        return str(error)


{"before": patch_before_import, "after": patch_after_import}[sys.argv[1]]()
