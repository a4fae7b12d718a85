"""Histograms and images: their time, and their size in the file."""

import writers
from bench import ratio
from report import Goal, timings
from writers import OURS

PEERS = ["tensorboardX", "torch", "tf.summary"]
TITLES = {
    "histogram": "A histogram of a million floats",
    "photo": "A 256² photo",
    "noise": "A 256² image of noise",
    "drawing": "A 256² drawing",
}


def measure(bench):
    for workload, title in TITLES.items():
        count = 20 if workload == "drawing" else 4
        results = writers.timed(bench, [OURS, *PEERS], workload, count, turns=3)
        yield timings(title, results, count)
        speed = min(ratio(results, peer, OURS) for peer in PEERS)
        label = f"{workload} / fastest peer" if workload in ("histogram", "photo") else ""
        yield Goal(f"{title} against the fastest peer", speed, 3, chart_label=label)
        size = results[OURS]["bytes"] / results["tensorboardX"]["bytes"]
        yield Goal(f"{title}: its size over tensorboardX's", size, 1.1, at_most=True)
