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

_TORCH_STYLE = """
import sys
sys.modules.update(dict.fromkeys({hidden}))
from {module} import SummaryWriter
writer = SummaryWriter(sys.argv[1])
writer.add_scalar("train/metric_0", 0.0, 1)
writer.close()
"""
_TF_STYLE = """
import sys
import tensorflow as tf
writer = tf.summary.create_file_writer(sys.argv[1])
with writer.as_default():
    tf.summary.scalar("train/metric_0", 0.0, 1)
writer.close()
"""
# The peers would import the hidden packages too, and be slower to start.
PROGRAMS = {
    "ours": _TORCH_STYLE.format(module="tfcompat_summary", hidden=[]),
    "tensorboardX": _TORCH_STYLE.format(module="tensorboardX", hidden=["torch"]),
    "torch": _TORCH_STYLE.format(module="torch.utils.tensorboard", hidden=["tensorflow"]),
    "tf.summary": _TF_STYLE,
}


def first_scalar(name, folder):
    program = PROGRAMS[name] + "print(open('/proc/self/status').read())"
    return Job(
        lambda: subprocess.check_output([sys.executable, "-c", program, folder], text=True),
        lambda status: int(status.partition("VmHWM:")[2].split()[0]) / 1024,
        lambda: shutil.rmtree(folder, ignore_errors=True),
    )


def measure(bench):
    with tempfile.TemporaryDirectory(dir=bench.root) as root:
        turns = {"torch": 1, "tf.summary": 1}
        sides = {
            name: Side(first_scalar, name, os.path.join(root, name), turns=turns.get(name))
            for name in PROGRAMS
        }
        results = bench.take_turns(sides)
        for name, result in results.items():
            checks.check_written(os.path.join(root, name), "scalars", 1)
            result["peak"] = result["outcome"]
    yield timings("A process that writes one scalar", results)
    speed, label = ratio(results, "tensorboardX", "ours"), "start / tensorboardX"
    yield Goal("A process that writes one scalar against tensorboardX", speed, 4, chart_label=label)
    peak = results["ours"]["peak"]
    yield Goal("Memory of a process that writes one scalar", peak, 20, at_most=True, unit=" MB")
