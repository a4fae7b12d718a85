"""A few scalars in a file that is nearly all images."""

import checks
import readers
import workloads
from bench import ratio
from report import Goal, timings

COUNT, IMAGES, PEER = 100_000, 5000, "EventAccumulator with TF"


def measure(bench):
    folder = bench.folder("gigabyte", workloads.make_run, COUNT, False, IMAGES)
    names = ["ours", "ours, tags=", "Rust server", PEER]
    sides = {name: readers.side(name, folder) for name in [*names, "ours last_step"]}
    sides["Rust server"].turns = 1
    results = bench.take_turns(sides, turns=3)
    last = results.pop("ours last_step")
    readers.check({"ours last_step": last}, COUNT // 20)
    readers.check(results, checks.expected_digest(COUNT))

    yield timings(f"{COUNT:,} scalars out of 1 GB of images", {**results, "ours last_step": last})
    yield Goal(f"Scalars out of 1 GB of images against {PEER}", ratio(results, PEER, "ours"), 10)
    yield Goal("The same with the scalars named in `tags=`", ratio(results, PEER, names[1]), 10)
    speed = results[PEER]["cpu"] / last["cpu"]
    yield Goal("`last_step` in that file against loading it", speed, 1000)
    yield Goal("Memory for scalars out of 1 GB", results["ours"]["peak"], 150, True, " MB")
