"""Write a small run with every kind of summary, through the installed TensorFlow or without one.

Example: tfcompat-summary demo runs/demo
"""

import argparse
import contextlib
import importlib.util
import os

from ...backends import choice
from ...errors import BackendError
from ...system.shell import pip_command, tensorboard_command
from ...writer import SummaryWriter
from ..common.output import say
from . import sample_run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", metavar="DIR", help="the folder to write into")
    parser.add_argument("--backend", choices=choice.NAMES, default="auto", help="the back end")


def run(args: argparse.Namespace) -> int:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    if choice.requested(args.backend) == "auto":
        with contextlib.suppress(BackendError):  # If it is broken, the writer will say so.
            choice.import_tensorflow()

    purge_step = 0 if sample_run.is_at(args.dir) else None  # A second demo replaces the first.
    with SummaryWriter(args.dir, backend=args.backend, purge_step=purge_step) as writer:
        missing = sample_run.write(writer)
    say(f"Wrote {sample_run.STEPS} steps to {writer.logdir} with the {writer.backend} back end.")
    if missing:
        say(f"Some kinds are left out; for them: {pip_command(' '.join(missing))}")
    say("To see them:")
    if importlib.util.find_spec("tensorboard") is None:
        say(f"  {pip_command('tensorboard')}")
    say(f"  {tensorboard_command(writer.logdir)}")
    return 0
