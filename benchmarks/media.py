"""Histograms and images: their time, and their size in the file."""

import writers
from report import Goal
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
        pairs = writers.in_pairs(bench, [(OURS, peer) for peer in PEERS], workload, count)
        yield writers.table(title, pairs, count, "ms")
        speed = 1 / max(pair.cost for pair in pairs.values())
        label = f"{workload} / fastest peer" if workload in ("histogram", "photo") else ""
        yield Goal(f"{title} against the fastest peer", speed, 3, chart_label=label)
        ours, peer = pairs[OURS, "tensorboardX"]
        size = ours["bytes"] / peer["bytes"]
        yield Goal(f"{title}: its size over tensorboardX's", size, 1.1, at_most=True)
