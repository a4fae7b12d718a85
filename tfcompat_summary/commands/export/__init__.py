"""Write all scalars as a table (run, tag, step, wall_time, value), or images and audio as files.

Example: tfcompat-summary export runs --tag "train/*" -o scalars.csv
"""

import argparse
import math
import sys

from ...analysis.hparams import Owners, recorded
from ...reader.damage import ReadWatcher
from ...reader.selection import TagFilter, only_matching, runs_at
from ..common import options
from ..common.output import Progress, say
from ..common.saving import save_file
from .exporting import FORMATS, Selection, export, format_of, save_media


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    add = parser.add_argument
    formats = "json is one array, jsonl one object a line; by default from FILE's ending, else csv"
    add("--format", choices=FORMATS, help=formats)
    add("-o", "--output", metavar="FILE", help="write to this file instead of standard output")
    add("--min-step", type=int, default=-math.inf, metavar="N", help="leave out earlier steps")
    add("--max-step", type=int, default=math.inf, metavar="N", help="leave out later steps")
    add("--wide", action="store_true", help="write a row for each step, and a column for each tag")
    add("--hparams", action="store_true", help="add a column for each hyperparameter")
    media = "write images and audio into this folder; the table is then written only with -o"
    add("--media", metavar="DIR", help=media)


def run(args: argparse.Namespace) -> int:
    form = args.format or format_of(args.output or "")
    for_terminal = sys.stdout.isatty() and args.output in (None, "-", "/dev/stdout", "/dev/tty")
    # A progress bar would get in among the rows on a terminal.
    watcher = ReadWatcher(args.strict) if for_terminal and not args.media else Progress(args.strict)
    all_runs = runs_at(args.paths)
    runs = only_matching(all_runs, args.runs)
    wanted = TagFilter(args.tags or None)
    selection = Selection(runs, wanted, args.min_step, args.max_step, args.include_purged, watcher)
    if args.media:
        count = save_media(selection, args.media)
        if args.output != "-":
            say(f"Wrote {count} files to {args.media}")
    if args.output or not args.media:
        owners = Owners(recorded(all_runs) if args.hparams else {})
        hparams = {name: owners.hparams(name) for name in runs}
        pieces = export(selection, form, args.wide, hparams, for_terminal)
        if args.output in (None, "-"):
            sys.stdout.buffer.writelines(pieces)
        else:
            save_file(pieces, args.output)
    wanted.report_unused()
    return 0
