"""`sample_run.py FOLDER` writes a small run of every sort, with a fixed clock.

`format_1/` is what the first release made of these calls. Never write that folder anew: users
have files like it. New calls belong in a new sample.
"""

import os
import pathlib
import sys
import time

import numpy as np

from tfcompat_summary import SummaryWriter, logger
from tfcompat_summary.integrations.fsrl import TensorboardLogger


def with_the_writer(folder):
    ramp = np.arange(12).reshape(4, 3)
    with SummaryWriter(folder, backend="python") as writer:
        for step in range(3):
            writer.add_scalar("loss", 1 / (step + 1), step)
            writer.log({"eval": {"acc": step / 4}, "note": f"row {step}"}, step)
            writer.log({"a": step, "b": 0.5})
            writer.add_scalars("pair", {"low": -step, "high": step}, step)
        writer.add_scalar("named", 2, 7, 1500.0, "Name", "What it is")
        writer.add_histogram("weights", ramp, 1, bins=4)
        writer.add_histogram_raw("counted", 0, 2, 3, 3, 5, [1, 2], [2, 1], 1)
        writer.add_text("text", "*café*", 2, verbatim=True)
        writer.add_image("image", ramp.astype("uint8"), 3, dataformats="HW")
        writer.add_audio("sound", [0, 0.5, -0.5, 0], 4, sample_rate=8000)
        writer.add_pr_curve("curve", [0, 1, 1], [0.1, 0.4, 0.9], 5, num_thresholds=3)
        writer.add_mesh("mesh", ramp, global_step=6)
        writer.add_tensor("tensor", ramp.astype("int32"), 7)
        writer.add_embedding(ramp, list("abcd"), global_step=8)
        writer.add_config({"model": {"layers": [4, 2]}})
        writer.add_custom_scalars_multilinechart(["a", "b"])
        writer.add_hparams({"rate": 0.5, "optimizer": "adam"})
        writer.add_hparams({"rate": 0.25}, {"score": 3})


def with_the_logger(folder):
    with logger.scoped_configure(folder, ["csv", "json", "tensorboard"]):
        for row in ({"reward": 1.5}, {"reward": 2.5, "note": "a, b"}, {"reward": 3.5}):
            logger.logkvs(row)
            logger.dumpkvs()


def with_fsrl(folder):
    with TensorboardLogger(folder, name="fsrl") as fsrl:
        for epoch in (1, 2):
            fsrl.store("update", episode=7 * epoch, gradient_steps=2**24 + epoch - 1)
            fsrl.write(1000 * epoch, display=False)


def main(folder):
    time.time = lambda: 1_700_000_000.0
    with_the_writer(os.path.join(folder, "writer"))
    with_the_logger(os.path.join(folder, "logger"))
    with_fsrl(folder)
    # The rest of an event file's name holds the host, the process and a random part.
    for path in list(pathlib.Path(folder).rglob("events.out.tfevents.*")):
        path.rename(path.with_name("events.out.tfevents.1700000000.host"))


if __name__ == "__main__":
    main(sys.argv[1])
