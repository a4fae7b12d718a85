"""All scalars of a run, read by us and by each peer."""

import checks
import readers
import workloads
from bench import ratio
from report import Goal, timings

COUNT = 250_000
QUICK = ["ours", "Rust server", "summary_iterator"]
SLOW = ["EventAccumulator with TF", "EventAccumulator", "tbparse"]


def measure(bench):
    for layout in ("one an event", "in rows"):
        folder = bench.folder(layout, workloads.make_run, COUNT, layout == "in rows")
        sides = {name: readers.side(name, folder) for name in QUICK}
        sides.update({name: readers.side(name, folder, turns=1) for name in SLOW})
        if layout == "one an event":
            del sides["tbparse"]  # It stands on EventAccumulator, and takes as many seconds.
        results = bench.take_turns(sides, turns=3)
        readers.check(results, checks.expected_digest(COUNT))
        yield timings(f"Reading {COUNT:,} scalars, {layout}", results)
        for peer, target in (("EventAccumulator", 80), ("Rust server", 2)):
            label = f"read_scalars / {peer}" if layout == "one an event" else ""
            what = f"`read_scalars`, {layout}, against TensorBoard's {peer}"
            yield Goal(what, ratio(results, peer, "ours"), target, chart_label=label)
