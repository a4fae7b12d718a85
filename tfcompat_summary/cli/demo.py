"""Write a small run, through the installed TensorFlow or without one."""

import argparse
import contextlib
import importlib.util
import math
import os
import random

from ..backends import choice
from ..errors import BackendError
from ..writer import SummaryWriter
from .output import say, tensorboard_command

_STEPS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", metavar="DIR", help="the folder to write into")
    parser.add_argument("--backend", choices=choice.NAMES, default="auto")


def run(args: argparse.Namespace) -> int:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    if choice.requested(args.backend) == "auto":
        with contextlib.suppress(BackendError):  # If it is broken, the writer will say so.
            choice.import_tensorflow()

    with SummaryWriter(args.dir, backend=args.backend) as writer:
        _write_run(writer)
    say(f"Wrote {_STEPS} steps to {writer.logdir} with the {writer.backend} back end.")
    say("To see them:")
    if importlib.util.find_spec("tensorboard") is None:
        say("  pip install tensorboard")
    say(f"  {tensorboard_command(writer.logdir)}")
    return 0


def _write_run(writer: SummaryWriter) -> None:
    noise = random.Random(0)
    writer.add_text("about", "A made-up training run from **tfcompat-summary demo**.", 0)
    for step in range(_STEPS):
        loss = math.exp(-step / 25) + 0.05 * noise.random()
        writer.log({"train": {"loss": loss}, "eval": {"accuracy": 1 - 0.9 * loss}}, step)
        if step % 10 == 0 and importlib.util.find_spec("numpy") is not None:
            weights = [noise.gauss(step / 50, 1 - step / 150) for _ in range(1000)]
            writer.add_histogram("weights", weights, step)
