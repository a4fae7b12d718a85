"""One scalar a call: beside the peers, beside the system call, and from each kind of number."""

import os
import tempfile

import workloads
import writers
from bench import Side, ratio
from child import Job
from report import Goal, timings
from writers import OURS


def measure(bench):
    yield from beside_peers(bench, 2000)
    yield from beside_quick_peers(bench, 20_000)
    yield from beside_the_floor(bench, 20_000)


def beside_peers(bench, count):
    names = [(OURS, "tensorboardX"), (OURS, "torch"), (OURS, "tf.summary")]
    names += [("our summary", "tf.summary"), ("ours tf2-summary", "ImportEvent, flushed")]
    pairs = writers.in_pairs(bench, names, "scalars", count)
    yield writers.table("One scalar", pairs, count)
    for peer, target in (("tensorboardX", 15), ("torch", None), ("tf.summary", 50)):
        speed, label = 1 / pairs[OURS, peer].cost, f"add_scalar / {peer}"
        yield Goal(f"`add_scalar` against {peer}", speed, target, chart_label=label)
    speed, label = 1 / pairs["our summary", "tf.summary"].cost, "summary.scalar / tf.summary"
    yield Goal("`summary.scalar` against `tf.summary.scalar`", speed, 40, chart_label=label)
    what = "The `tf2-summary` back end over ImportEvent, flushed"
    yield Goal(what, pairs[names[-1]].cost, 1.5, at_most=True)


def beside_quick_peers(bench, count):
    peers = ["FileWriter on TF 1.15", "FileWriter", "EventsWriter", "tboard"]
    pairs = writers.in_pairs(bench, [(OURS, peer) for peer in peers], "scalars", count)
    yield writers.table("One scalar, beside the quickest writers, which buffer", pairs, count)
    what = "`add_scalar` on TF 1.15 over its `FileWriter`, which buffers"
    yield Goal(what, pairs[OURS, peers[0]].cost, 0.5, at_most=True)
    yield Goal("`add_scalar` against tboard, which is Rust", 1 / pairs[OURS, "tboard"].cost, 1)


def bare_writes(count, root):
    """Appends the very records that we write, one system call each."""
    from tfcompat_summary.encoders import scalar
    from tfcompat_summary.wire import event, records

    chunks = [
        records.frame(event.float_encoder(scalar.template(tag))(1e9, step, value))
        for tag, value, step in workloads.scalar_points(count)
    ]
    path = os.path.join(root, "bare")

    def action():
        write, descriptor = os.write, os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        for chunk in chunks:
            write(descriptor, chunk)
        os.close(descriptor)

    def reset():
        if os.path.exists(path):
            os.remove(path)

    return Job(action, lambda _: os.path.getsize(path), reset)


def conversions(kind, count):
    """What the framework itself takes to hand over its numbers."""
    values = [workloads.converter(kind)(0.5)] * count
    return Job(lambda: list(map(float, values)))


def beside_the_floor(bench, count):
    with_tensorflow = f"{OURS}, with TensorFlow"
    with tempfile.TemporaryDirectory(dir=bench.root) as root:
        sides = {
            OURS: writers.side(OURS, "scalars", count, root),
            "bare os.write": Side(bare_writes, count, root),
            "ours, numpy": writers.side(OURS, "numpy scalars", count, root),
            "float(numpy) alone": Side(conversions, "numpy", count),
            with_tensorflow: writers.side(OURS, "scalars", count, root, "tf.summary"),
            "ours, tensor": writers.side(OURS, "tensor scalars", count, root, "tf.summary"),
            "float(tensor) alone": Side(conversions, "tensor", count, host="tensorflow"),
        }
        results = bench.take_turns(sides)
        writers.check(results, [name for name in sides if name.startswith(OURS)])
    header_bytes = results[OURS]["bytes"] - results["bare os.write"]["outcome"]
    assert 0 <= header_bytes < 200, "the bare writes are not of as many bytes"

    yield timings("One scalar, beside the least that it can cost", results, count, "µs")
    cost = ratio(results, OURS, "bare os.write")
    yield Goal("`add_scalar` over a bare `os.write` of as many bytes", cost, 2.5, at_most=True)
    cost = ratio(results, with_tensorflow, "bare os.write")
    yield Goal("The same with TensorFlow imported, whose writer then writes", cost, at_most=True)
    for kind, base in (("numpy", OURS), ("tensor", with_tensorflow)):
        cost = ratio(results, f"ours, {kind}", base) - ratio(results, f"float({kind}) alone", base)
        yield Goal(f"A {kind} value, less its conversion, over a float", cost, 1.5, at_most=True)
