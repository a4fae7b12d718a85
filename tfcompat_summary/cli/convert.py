"""Make a clean TensorBoard run from a progress table, a monitor file or a damaged run.

Example: tfcompat-summary convert progress.csv runs/a --step-key total_timesteps
"""

import argparse

from ..system import paths
from ..tools.convert import convert
from ..tools.diagnose import tensorboard_command
from ..tools.selection import Renaming
from .output import Progress, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a file, or the folder that holds it")
    add("dir", metavar="DIR", help="the folder for the new run")
    add("--step-key", metavar="COLUMN", help="the column of steps; by default rows count from 1")
    add("--drop", action="append", default=[], metavar="PATTERN", help="leave out such tags")
    add("--rename", action="append", default=[], metavar="OLD=NEW", help="give a tag another name")
    add("--decimal", choices=(".", ","), help="the table's decimal mark")
    add("--encoding", metavar="NAME", help="the table's encoding, unless it is UTF-8 or UTF-16")


def run(args: argparse.Namespace) -> int:
    renaming = Renaming(args.drop, args.rename)
    for amount, source, folder in convert(
        args.source, args.dir, renaming, args.step_key, args.decimal, args.encoding, Progress
    ):
        say(f"Wrote {amount} of {source} to {folder}")
    say(f"To see them: {tensorboard_command(paths.resolve(args.dir))}")
    return 0
