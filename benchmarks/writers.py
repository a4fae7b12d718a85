"""Each writer behind one small interface, used as its own documentation says.

`load(name)` does the imports, which are not timed, and returns `open(folder)`.
"""

import importlib
import os
import shutil
import sys
import tempfile
import time
from types import SimpleNamespace as Writer

import checks
import workloads
from bench import Side
from child import Job

OURS = "ours python"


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


def tf2_style(package):
    import tensorflow  # noqa: F401

    summary = importlib.import_module(package).summary

    def open_(folder):
        writer = summary.create_file_writer(folder)
        writer.set_as_default()
        return Writer(
            scalar=summary.scalar,
            row=one_by_one(summary.scalar),
            histogram=summary.histogram,
            image=lambda tag, pixels, step: summary.image(tag, pixels[None], step),
            close=writer.close,
        )

    return open_


def native(kind, flush_each):
    """TensorFlow's own writers, given messages as TensorFlow 1 programs build them."""
    import tensorflow as tf

    v1 = tf.compat.v1

    def file_writer(folder):
        with tf.Graph().as_default():
            writer = v1.summary.FileWriter(folder)
        return writer.add_event, writer.flush, writer.close, writer.add_summary

    def events_writer(folder):
        from tensorflow.python.client._pywrap_events_writer import EventsWriter

        os.makedirs(folder, exist_ok=True)
        writer = EventsWriter(os.path.join(folder, "events"))
        return writer.WriteEvent, writer.Flush, writer.Close, None

    def import_event(folder):
        writer = tf.summary.create_file_writer(folder)

        def add(event):
            tf.raw_ops.ImportEvent(writer=writer._resource, event=event.SerializeToString())

        return add, writer.flush, writer.close, None

    def open_(folder):
        makers = {"FileWriter": file_writer, "EventsWriter": events_writer, "op": import_event}
        add, flush, close, add_summary = makers[kind](folder)

        def row(values, step):
            entries = [v1.Summary.Value(tag=tag, simple_value=x) for tag, x in values.items()]
            add(v1.Event(wall_time=time.time(), step=step, summary=v1.Summary(value=entries)))
            if flush_each:
                flush()

        def scalar(tag, value, step):
            row({tag: value}, step)

        return Writer(scalar=scalar, row=row, summary=add_summary, close=close)

    return open_


def patched_file_writer():
    """The class that the patch puts in place. The process itself stays as the peers need it."""
    import tensorflow  # noqa: F401

    from tfcompat_summary.legacy.shims.file_writer import FileWriter

    def open_(folder):
        writer = FileWriter(folder)
        return Writer(summary=writer.add_summary, close=writer.close)

    return open_


def logger(module_name):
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
    "ours tf2-events": lambda: ours("tf2-events"),
    "ours tf1": lambda: ours("tf1"),
    "ours tf2-summary": lambda: ours("tf2-summary"),
    "ours summary.scalar": lambda: tf2_style("tfcompat_summary"),
    "patched FileWriter": patched_file_writer,
    "ours logger": lambda: logger("tfcompat_summary.logger"),
    "baselines logger": lambda: logger("baselines.logger"),
    "tensorboardX": tensorboardx,
    "torch": torch,
    "tboard": tboard,
    "tf.summary": lambda: tf2_style("tensorflow"),
    "FileWriter": lambda: native("FileWriter", flush_each=False),
    "FileWriter, flushed": lambda: native("FileWriter", flush_each=True),
    "EventsWriter": lambda: native("EventsWriter", flush_each=False),
    "ImportEvent, flushed": lambda: native("op", flush_each=True),
}

# The process that a writer shares with others. The rest, which import quickly, have their own.
_HOSTS = {
    **dict.fromkeys(set(_LOADERS) - {OURS, "ours logger", "tboard"}, "tensorflow"),
    "tensorboardX": "tensorboardX",
    "torch": "torch",
}
_PYTHONS = {"3.7)": "tf1", "3.10)": "tboard"}


def load(name):
    return _LOADERS[name]()


def job(name, workload, count, root):
    open_, work = load(name), workloads.WORKLOADS[workload](count)
    folders = []

    def reset():
        if folders:
            shutil.rmtree(folders.pop())
        folders.append(tempfile.mkdtemp(dir=root))

    def action():
        writer = open_(folders[0])
        work(writer)
        writer.close()

    return Job(action, lambda _: [folders[0], workload, count], reset)


def side(name, workload, count, root, host=None):
    """A name may end with the version of another Python, as in "tboard (3.10)"."""
    name, _, version = name.partition(" (")
    options = {"python": _PYTHONS.get(version), "host": host or _HOSTS.get(name)}
    return Side(job, name, workload, count, root, **options)


def check(results, names):
    """Compare what these sides wrote with their input, and note its size as `bytes`."""
    for name in names:
        folder, workload, count = results[name]["outcome"]
        checks.check_written(folder, workload, count)
        results[name]["bytes"] = sum(map(os.path.getsize, checks.files(folder)))


def timed(bench, names, workload, count, turns=5):
    """The writers take turns at a workload, and what they wrote is checked."""
    with tempfile.TemporaryDirectory(dir=bench.root) as root:
        sides = {name: side(name, workload, count, root) for name in names}
        results = bench.take_turns(sides, turns)
        check(results, names)
    return results
