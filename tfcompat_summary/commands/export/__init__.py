"""Write all scalars as a table (run, tag, step, wall_time, value), or images and audio as files.

Example: tfcompat-summary export runs --tag "train/*" -o scalars.csv
"""

import argparse
import math
import sys

from ...environment.optional import require
from ...reader.damage import ReadWatcher
from ...reader.selection import TagFilter
from ...reader.sources import find
from ..common import options
from ..common.output import Progress, say
from ..common.saving import save_file
from .formats import FORMATS, format_of
from .media import save_media
from .selection import Selection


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
    found = find(args.paths)
    found.require_match(args.runs)
    wanted = TagFilter(args.tags or None)
    selection = Selection(
        found=found,
        run_patterns=args.runs,
        wanted=wanted,
        min_step=args.min_step,
        max_step=args.max_step,
        include_purged=args.include_purged,
        table_options=options.table_options(args),
        watcher=watcher,
    )
    if args.media:
        count = save_media(selection, args.media)
        if args.output != "-":
            say(f"Wrote {count} files to {args.media}")
    if args.output or not args.media:
        require("numpy")
        from .table import export

        pieces = export(selection, form, args.wide, args.hparams, for_terminal)
        if args.output in (None, "-"):
            sys.stdout.buffer.writelines(pieces)
        else:
            save_file(pieces, args.output)
    wanted.report_unused()
    return 0
