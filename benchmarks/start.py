"""From the start of a process to its first scalar on disk."""

import os
import shutil
import subprocess
import sys
import tempfile

import checks
from bench import Side, ratio
from child import Job
from report import Goal, timings

# tensorboardX would import torch too, and be slower to start.
PROGRAM = """
import sys
sys.modules["torch"] = None
from {module} import SummaryWriter
writer = SummaryWriter(sys.argv[1])
writer.add_scalar("train/metric_0", 0.0, 1)
writer.close()
print(open("/proc/self/status").read())
"""
# The other peers are parts of a framework, which a program that uses them imports in any case.
MODULES = {"ours": "tfcompat_summary", "tensorboardX": "tensorboardX"}


def first_scalar(name, folder):
    program = PROGRAM.format(module=MODULES[name])
    return Job(
        lambda: subprocess.check_output([sys.executable, "-c", program, folder], text=True),
        lambda status: int(status.partition("VmHWM:")[2].split()[0]) / 1024,
        lambda: shutil.rmtree(folder, ignore_errors=True),
    )


def measure(bench):
    with tempfile.TemporaryDirectory(dir=bench.root) as root:
        sides = {name: Side(first_scalar, name, os.path.join(root, name)) for name in MODULES}
        results = bench.take_turns(sides)
        for name, result in results.items():
            checks.check_written(os.path.join(root, name), "scalars", 1)
            result["peak"] = result["outcome"]
    yield timings("A process that writes one scalar", results)
    speed, label = ratio(results, "tensorboardX", "ours"), "start / tensorboardX"
    yield Goal("A process that writes one scalar against tensorboardX", speed, 4, chart_label=label)
    peak = results["ours"]["peak"]
    yield Goal("Memory of a process that writes one scalar", peak, 20, at_most=True, unit=" MB")
