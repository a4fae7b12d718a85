"""Rows of 20 scalars: through `log`, TensorFlow 1's `add_summary`, and the logger."""

import writers
from bench import ratio
from report import Goal, timings
from writers import OURS


def measure(bench):
    count = 10_000
    names = [OURS, "ours tf2-events", "EventsWriter", "FileWriter", "tensorboardX"]
    results = writers.timed(bench, names, "rows", count, turns=3)
    yield timings("One scalar in a row of 20", results, count, "µs")
    speed, label = ratio(results, "tensorboardX", OURS), "log of 20 / tensorboardX"
    yield Goal("`log` of 20 against tensorboardX", speed, 100, chart_label=label)

    count, names = 40_000, ["patched FileWriter", "FileWriter"]
    results = writers.timed(bench, names, "merged summaries", count, turns=7)
    yield timings("`add_summary` of 20 merged scalars, as bytes", results, count // 20, "µs")
    what = "Patched `add_summary` of 20 scalars over TensorFlow's own, which buffers"
    yield Goal(what, ratio(results, *names), 0.5, at_most=True)

    count, names = 20_000, ["ours logger (3.7)", "baselines logger (3.7)"]
    results = writers.timed(bench, names, "rows", count)
    yield timings("20 `logkv` and `dumpkvs`, to csv and tensorboard", results, count // 20, "µs")
    speed, label = ratio(results, *reversed(names)), "logger / baselines"
    yield Goal("The logger against baselines' on TF 1.15", speed, 2, chart_label=label)
