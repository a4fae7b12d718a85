"""`sample_run_2.py FOLDER` writes what the second release added to a run, with a fixed clock.

`format_2/` is what that release made of these calls. Never write that folder anew: users have
files like it.
"""

import os
import pathlib
import sys
import time
import warnings

import numpy as np

from tfcompat_summary import SummaryWriter, logger, summary


def sweep(folder):
    """The first set gets an echo, the next nine numbered sub-runs, and the last one a digest."""
    with SummaryWriter(folder, backend="python") as writer:
        for trial in range(11):
            writer.add_hparams({"trial": trial}, {"score": trial / 2})
        writer.add_hparams({"trial": -1}, {"score": 9}, run_name="best")


def restarted(folder):
    """The second set goes into a file of its own, whose name sorts first."""
    for rate, purge_step in ((0.5, None), (0.25, 0)):
        with SummaryWriter(folder, purge_step=purge_step, backend="python") as writer:
            writer.add_hparams({"rate": rate})
            writer.add_scalar("loss", rate, 0)


def with_summary(folder):
    with summary.create_file_writer(folder) as writer, writer.as_default(step=3):
        summary.scalar("loss", 0.5, description="What it is")
        summary.histogram("weights", np.arange(6), buckets=2)
        summary.image("image", np.arange(4, dtype="uint8").reshape(1, 2, 2, 1))
        summary.audio("sound", np.zeros((1, 4, 1)), 8000)
        summary.text("text", "café")


def with_endless_keys(folder):
    """The last two keys come too late for a column, and go to `other keys`."""
    with logger.scoped_configure(folder, ["csv"]), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for number in range(258):
            logger.logkv(f"k{number}", number)
            logger.dumpkvs()


def main(folder):
    time.time = lambda: 1_700_000_000.0
    for write in (sweep, restarted, with_summary, with_endless_keys):
        write(os.path.join(folder, write.__name__.replace("with_", "")))
    # The rest of an event file's name holds the host, the process and a random part.
    for run, _, names in os.walk(folder):
        for number, name in enumerate(sorted(name for name in names if "tfevents" in name)):
            second = name.split(".")[3]
            pathlib.Path(run, name).rename(f"{run}/events.out.tfevents.{second}.host.{number}")


if __name__ == "__main__":
    main(sys.argv[1])
