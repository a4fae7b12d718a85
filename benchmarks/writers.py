"""Each writer behind one small interface, used as its own documentation says.

`load(name)` does the imports, which are not timed, and returns `open(folder)`.
"""

import os
import sys
import time
from types import SimpleNamespace as Writer


def without_tensorflow():
    """Hide TensorFlow, which TensorBoard, and torch through it, would otherwise import."""
    sys.modules["tensorflow"] = None


def one_by_one(scalar):
    def row(values, step):
        for tag, value in values.items():
            scalar(tag, value, step)

    return row


def torch_like(make):
    def open_(folder):
        writer = make(folder)
        return Writer(
            scalar=writer.add_scalar,
            row=getattr(writer, "log", None) or one_by_one(writer.add_scalar),
            histogram=writer.add_histogram,
            image=lambda tag, pixels, step: writer.add_image(tag, pixels, step, dataformats="HWC"),
            close=writer.close,
        )

    return open_


def ours(backend):
    from tfcompat_summary import SummaryWriter

    if backend != "python":
        import tensorflow  # noqa: F401
    return torch_like(lambda folder: SummaryWriter(folder, backend=backend))


def tensorboardx():
    sys.modules["torch"] = None  # It would import that too, and be slow to start.
    import tensorboardX

    return torch_like(tensorboardX.SummaryWriter)


def torch():
    without_tensorflow()
    from torch.utils.tensorboard import SummaryWriter

    return torch_like(SummaryWriter)


def tboard():
    import tboard

    def open_(folder):
        writer = tboard.EventWriter(folder)
        scalar = writer.add_scalar
        return Writer(scalar=scalar, row=one_by_one(scalar), close=writer.flush)

    return open_


def tf_summary():
    import tensorflow as tf

    def open_(folder):
        writer = tf.summary.create_file_writer(folder)
        writer.set_as_default()
        return Writer(
            scalar=tf.summary.scalar,
            row=one_by_one(tf.summary.scalar),
            histogram=tf.summary.histogram,
            image=lambda tag, pixels, step: tf.summary.image(tag, pixels[None], step),
            close=writer.close,
        )

    return open_


def native(kind, flush_each):
    """TensorFlow's own writers, given messages as TensorFlow 1 programs build them."""
    import tensorflow as tf
    from tensorflow.python.client._pywrap_events_writer import EventsWriter

    v1 = tf.compat.v1

    def file_writer(folder):
        with tf.Graph().as_default():
            writer = v1.summary.FileWriter(folder)
        return writer.add_event, writer.flush, writer.close

    def events_writer(folder):
        os.makedirs(folder, exist_ok=True)
        writer = EventsWriter(os.path.join(folder, "events"))
        return writer.WriteEvent, writer.Flush, writer.Close

    def import_event(folder):
        writer = tf.summary.create_file_writer(folder)

        def add(event):
            tf.raw_ops.ImportEvent(writer=writer._resource, event=event.SerializeToString())

        return add, writer.flush, writer.close

    def open_(folder):
        makers = {"FileWriter": file_writer, "EventsWriter": events_writer, "op": import_event}
        add, flush, close = makers[kind](folder)

        def row(values, step):
            entries = [v1.Summary.Value(tag=tag, simple_value=x) for tag, x in values.items()]
            add(v1.Event(wall_time=time.time(), step=step, summary=v1.Summary(value=entries)))
            if flush_each:
                flush()

        return Writer(scalar=lambda tag, x, step: row({tag: x}, step), row=row, close=close)

    return open_


def logger(module_name):
    import importlib

    module = importlib.import_module(module_name)
    if module_name.startswith("baselines"):
        import tensorflow  # noqa: F401

    def open_(folder):
        module.configure(folder, ["csv", "tensorboard"])
        current = module.Logger.CURRENT

        def row(values, _):
            for key, value in values.items():
                module.logkv(key, value)
            module.dumpkvs()

        return Writer(row=row, close=current.close)

    return open_


_LOADERS = {
    "ours python": lambda: ours("python"),
    "ours python (3.10)": lambda: ours("python"),
    "ours tf2-events": lambda: ours("tf2-events"),
    "ours tf1": lambda: ours("tf1"),
    "ours tf2-summary": lambda: ours("tf2-summary"),
    "ours logger (3.7)": lambda: logger("tfcompat_summary.logger"),
    "baselines logger (3.7)": lambda: logger("baselines.logger"),
    "tensorboardX": tensorboardx,
    "torch": torch,
    "tboard (3.10)": tboard,
    "tf.summary": tf_summary,
    "FileWriter": lambda: native("FileWriter", flush_each=False),
    "FileWriter, flushed": lambda: native("FileWriter", flush_each=True),
    "EventsWriter": lambda: native("EventsWriter", flush_each=False),
    "ImportEvent, flushed": lambda: native("op", flush_each=True),
}


def load(name):
    return _LOADERS[name]()
