"""Each writer behind one small interface, used as its own documentation says.

`load(name)` does the imports, which are not timed, and returns `open(folder)`.
"""

import importlib
import os
import shutil
import sys
import tempfile
import time
from functools import partial
from types import SimpleNamespace as Writer
from typing import Callable, NamedTuple, Optional

import checks
import workloads
from bench import Side
from child import Job
from report import Table

OURS = "ours"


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
            backend=getattr(writer, "backend", None),
        )

    return open_


def ours(backend="auto"):
    from tfcompat_summary import SummaryWriter

    if backend not in ("auto", "python"):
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
            backend=getattr(writer, "backend", None),
        )

    return open_


def native(kind, flush_each=False):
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
            summary = v1.Summary(value=[v1.Summary.Value(tag=tag, simple_value=value)])
            add(v1.Event(wall_time=time.time(), step=step, summary=summary))
            if flush_each:
                flush()

        return Writer(scalar=scalar, row=row, summary=add_summary, close=close)

    return open_


def patched_file_writer():
    """The class that the patch puts in place. The process itself stays as the peers need it."""
    from tfcompat_summary.legacy.shims.file_writer import FileWriter

    def open_(folder):
        writer = FileWriter(folder)
        backend = writer.event_writer.backend
        return Writer(summary=writer.add_summary, close=writer.close, backend=backend)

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

        backend = getattr(current.output_formats[1].writer, "backend", None)
        return Writer(row=row, close=current.close, backend=backend)

    return open_


class Entry(NamedTuple):
    load: Callable
    host: Optional[str] = None
    """The process that it shares with others, to spare a slow import."""
    python: Optional[str] = None


BACKENDS = ["python", "tf1", "tf2-events", "tf2-summary"]
_WRITERS = {
    OURS: Entry(ours),
    **{f"ours {name}": Entry(partial(ours, name), "tensorflow") for name in BACKENDS},
    "our summary": Entry(partial(tf2_style, "tfcompat_summary")),
    "our FileWriter": Entry(patched_file_writer),
    "our logger": Entry(partial(logger, "tfcompat_summary.logger")),
    "tensorboardX": Entry(tensorboardx, "tensorboardX"),
    "torch": Entry(torch, "torch"),
    "tboard": Entry(tboard, "tboard", python="tboard"),
    "tf.summary": Entry(partial(tf2_style, "tensorflow"), "tensorflow"),
    "EventsWriter": Entry(partial(native, "EventsWriter"), "tensorflow"),
    "ImportEvent, flushed": Entry(partial(native, "op", flush_each=True), "tensorflow"),
    "FileWriter": Entry(partial(native, "FileWriter"), "tensorflow"),
    "FileWriter on TF 1.15": Entry(partial(native, "FileWriter"), "tensorflow", python="tf1"),
    "baselines on TF 1.15": Entry(partial(logger, "baselines.logger"), "tensorflow", python="tf1"),
}


def load(name):
    return _WRITERS[name].load()


def job(name, beside, workload, count, root):
    load(beside)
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
        return getattr(writer, "backend", None)

    return Job(action, lambda backend: [folders[0], workload, count, backend], reset)


def side(name, workload, count, root, beside=None):
    """A writer that stands `beside` a peer runs in that one's process, with all its imports."""
    beside = beside or name
    _, host, python = _WRITERS[beside]
    return Side(job, name, beside, workload, count, root, host=host, python=python)


def check(results, names):
    """Compare what these sides wrote with their input, and note its `bytes` and `backend`."""
    for name in names:
        folder, workload, count, backend = results[name]["outcome"]
        checks.check_written(folder, workload, count)
        size = sum(map(os.path.getsize, checks.files(folder)))
        results[name].update(bytes=size, backend=backend)


class Pair(NamedTuple):
    ours: dict
    peer: dict

    @property
    def cost(self):
        return self.ours["cpu"] / self.peer["cpu"]


def in_pairs(bench, names, workload, count, turns=3):
    """Time a workload on each (ours, peer) of `names`, and return a Pair for each."""
    with tempfile.TemporaryDirectory(dir=bench.root) as root:
        sides = {}
        for name, peer in names:
            sides[f"{name}, {peer}"] = side(name, workload, count, root, beside=peer)
            sides[peer] = side(peer, workload, count, root)
        results = bench.take_turns(sides, turns)
        check(results, sides)
    return {(name, peer): Pair(results[f"{name}, {peer}"], results[peer]) for name, peer in names}


def table(title, pairs, count, unit="µs"):
    """The CPU time of each side of `pairs`, for one of `count` pieces of work."""
    scale = {"µs": 1e6, "ms": 1e3}[unit] / count
    rows = [
        [peer, x.peer["cpu"] * scale, name, x.ours["backend"], x.ours["cpu"] * scale, 1 / x.cost]
        for (name, peer), x in pairs.items()
    ]
    header = ["peer", f"CPU {unit}", "beside it", "back end", f"CPU {unit}", "times as fast"]
    return Table(title, header, rows)
