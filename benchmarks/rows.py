"""Rows of 20 scalars: through `log`, TensorFlow 1's `add_summary`, the logger and a graph."""

import tempfile

import workloads
import writers
from bench import Side
from child import Job
from report import Goal
from writers import OURS


def measure(bench):
    peers = ["tensorboardX", "FileWriter", "EventsWriter"]
    pairs = writers.in_pairs(bench, [(OURS, peer) for peer in peers], "rows", 10_000)
    yield writers.table("`log` of 20 scalars", pairs, 500)
    speed, label = 1 / pairs[OURS, "tensorboardX"].cost, "log of 20 / tensorboardX"
    yield Goal("`log` of 20 against tensorboardX", speed, 100, chart_label=label)

    names = "our FileWriter", "FileWriter"
    pairs = writers.in_pairs(bench, [names], "merged summaries", 40_000, turns=5)
    yield writers.table("`add_summary` of 20 merged scalars, as bytes", pairs, 2000)
    what = "Patched `add_summary` of 20 scalars over TensorFlow's own, which buffers"
    yield Goal(what, pairs[names].cost, 0.5, at_most=True)

    names = "our logger", "baselines on TF 1.15"
    pairs = writers.in_pairs(bench, [names], "rows", 20_000, turns=5)
    yield writers.table("20 `logkv` and `dumpkvs`, to csv and tensorboard", pairs, 1000)
    speed, label = 1 / pairs[names].cost, "logger / baselines"
    yield Goal("The logger against baselines' on TF 1.15", speed, 2, chart_label=label)

    yield from in_a_function(bench, steps=500)


def function_job(name, steps, root):
    """A function is bound to its writer, so each round traces a new one. That is not timed."""
    import tensorflow as tf

    open_, tags, latest = writers.load(name), workloads.TAGS, {}
    rows = [[workloads.number(step, index) for index in range(20)] for step in range(steps)]
    inputs = [(tf.constant(row), tf.constant(n, tf.int64)) for n, row in enumerate(rows, 1)]

    def reset():
        folder = tempfile.mkdtemp(dir=root)
        writer = open_(folder)

        @tf.function
        def write(values, step):
            writer.row(dict(zip(tags, tf.unstack(values))), step)

        write.get_concrete_function(*inputs[0])
        latest.update(folder=folder, writer=writer, write=write)

    def action():
        for values, step in inputs:
            latest["write"](values, step)
        latest["writer"].close()
        return latest["writer"].backend

    return Job(action, lambda backend: [latest["folder"], "rows", 20 * steps, backend], reset)


def in_a_function(bench, steps):
    names = "our summary", "tf.summary"
    with tempfile.TemporaryDirectory(dir=bench.root) as root:
        sides = {name: Side(function_job, name, steps, root, host="tensorflow") for name in names}
        results = bench.take_turns(sides, turns=3)
        writers.check(results, names)
    pair = writers.Pair(*results.values())
    yield writers.table("A `tf.function` that writes 20 scalars", {names: pair}, steps)
    yield Goal("20 scalars in a `tf.function` over `tf.summary`", pair.cost, 1.2, at_most=True)
