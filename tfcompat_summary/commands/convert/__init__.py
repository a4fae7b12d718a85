"""Make clean TensorBoard runs from tables, or from runs that are damaged or too large.

Example: tfcompat-summary convert progress.csv runs/a --step-key total_timesteps
"""

import argparse

from ...reader.events import KINDS
from ...system import paths
from ...system.shell import tensorboard_command
from ..common import options
from ..common.output import Progress, say
from .converter import Converter
from .renaming import Renaming
from .thinning import Thinning


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a table, a run, or a folder of them")
    add("dir", metavar="DIR", help="the folder for the new runs")
    options.add_table_options(parser)
    add("--drop", action="append", default=[], metavar="PATTERN", help="leave out such tags")
    kinds = f"leave out a kind of value: {', '.join(KINDS)}"
    add("--drop-kind", action="append", default=[], choices=KINDS, metavar="KIND", help=kinds)
    add("--rename", action="append", default=[], metavar="OLD=NEW", help="give a tag another name")
    add("--mend", action="store_true", help="where a curve doubles back, keep the later points")
    add(
        "--every",
        type=options.positive_int,
        default=1,
        metavar="N",
        help="keep every Nth point of a tag",
    )
    at_most = "keep at most N points of a tag, evenly spread from its first to its last"
    add("--max-points", type=options.positive_int, metavar="N", help=at_most)


def run(args: argparse.Namespace) -> int:
    renaming = Renaming(drops=args.drop, renames=args.rename)
    thinning = Thinning(
        drop_kinds=args.drop_kind, mend=args.mend, every=args.every, max_points=args.max_points
    )
    converter = Converter(renaming, thinning, new_watcher=Progress)
    converted = converter.convert(args.source, args.dir, options.table_options(args))
    for done in converted:
        say(f"Wrote {done.amount} of {done.source} to {done.target}")
    for hint in [done.hint for done in converted if done.hint][:1]:
        say(hint)
    say(f"To see them: {tensorboard_command(paths.resolve(args.dir))}")
    return 0
