"""Write all scalars as a table: run, tag, step, wall_time, value.

Example: tfcompat-summary export runs --tag "train/*" -o scalars.csv
"""

import argparse
import math
import os
import sys

from ..reader.damage import Watcher
from ..tools.export import FORMATS, export, save
from ..tools.selection import select_runs
from . import show
from .output import Progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    show.add_arguments(parser)  # It chooses runs and tags in the same way.
    add = parser.add_argument
    formats = "json is one array, jsonl one object a line; by default from FILE's ending, else csv"
    add("--format", choices=list(FORMATS), help=formats)
    add("-o", "--output", metavar="FILE", help="write to this file instead of standard output")
    add("--min-step", type=int, default=-math.inf, metavar="N", help="leave out earlier steps")
    add("--max-step", type=int, default=math.inf, metavar="N", help="leave out later steps")


def run(args: argparse.Namespace) -> int:
    ending = os.path.splitext(args.output or "")[1][1:].lower()
    for_terminal = sys.stdout.isatty() and args.output in (None, "-", "/dev/stdout", "/dev/tty")
    form = args.format or (ending if ending in FORMATS else "csv")
    # A progress bar would get in among the rows on a terminal.
    watcher = Watcher(args.strict) if for_terminal else Progress(args.strict)
    runs, steps = select_runs(args.path, args.runs), (args.min_step, args.max_step)
    pieces = export(runs, args.tags, steps, form, args.include_purged, for_terminal, watcher)
    if args.output in (None, "-"):
        sys.stdout.buffer.writelines(pieces)
    else:
        save(pieces, args.output)
    return 0
