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
    yield from beside_the_floor(bench, 20_000)


def beside_peers(bench, count):
    names = [OURS, "ours tf2-events", "ours tf1", "ours tf2-summary", "ours summary.scalar"]
    names += ["EventsWriter", "FileWriter", "FileWriter, flushed", "ImportEvent, flushed"]
    names += ["tensorboardX", "torch", "tf.summary"]
    results = writers.timed(bench, names, "scalars", count)
    yield timings("One scalar", results, count, "µs")
    for peer, target in (("tensorboardX", 15), ("torch", None), ("tf.summary", 100)):
        speed, label = ratio(results, peer, OURS), f"add_scalar / {peer}"
        yield Goal(f"`add_scalar` against {peer}", speed, target, chart_label=label)
    speed = ratio(results, "tf.summary", "ours summary.scalar")
    label = "summary.scalar / tf.summary"
    yield Goal("`summary.scalar` against `tf.summary.scalar`", speed, 40, chart_label=label)
    speed = ratio(results, "tf.summary", "ours tf2-events")
    yield Goal("The `tf2-events` back end against tf.summary", speed, 50)
    for backend, peer in (("tf1", "FileWriter, flushed"), ("tf2-summary", "ImportEvent, flushed")):
        cost = ratio(results, f"ours {backend}", peer)
        yield Goal(f"The `{backend}` back end over {peer}", cost, 1.5, at_most=True)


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
    with tempfile.TemporaryDirectory(dir=bench.root) as root:
        sides = {OURS: writers.side(OURS, "scalars", count, root)}
        sides["bare os.write"] = Side(bare_writes, count, root)
        for name in ("ours python (3.10)", "tboard (3.10)"):
            sides[name] = writers.side(name, "scalars", count, root)
        for kind, host in (("numpy", None), ("tensor", "tensorflow")):
            sides[f"ours, {kind}"] = writers.side(OURS, f"{kind} scalars", count, root, host)
            sides[f"float({kind}) alone"] = Side(conversions, kind, count, host=host)
        results = bench.take_turns(sides, turns=7)
        writers.check(results, [name for name in sides if name.startswith(("ours", "tboard"))])
    header_bytes = results[OURS]["bytes"] - results["bare os.write"]["outcome"]
    assert 0 <= header_bytes < 200, "the bare writes are not of as many bytes"

    yield timings("One scalar, beside the least that it can cost", results, count, "µs")
    cost = ratio(results, OURS, "bare os.write")
    yield Goal("`add_scalar` over a bare `os.write` of as many bytes", cost, 2.5, at_most=True)
    speed = ratio(results, "tboard (3.10)", "ours python (3.10)")
    yield Goal("`add_scalar` against tboard, which is Rust", speed, 1)
    for kind in ("numpy", "tensor"):
        cost = ratio(results, f"ours, {kind}", OURS) - ratio(results, f"float({kind}) alone", OURS)
        yield Goal(f"A {kind} value, less its conversion, over a float", cost, 1.5, at_most=True)
