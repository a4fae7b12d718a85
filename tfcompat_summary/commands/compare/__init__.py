"""Compare a tag between groups of runs, such as settings with several seeds each.

Runs are grouped by the hyperparameters that differ, seeds aside, or else by their names.

Example: tfcompat-summary compare runs --tag return -o return.pdf
"""

import argparse

from ...environment.optional import require
from ..common import options
from ..common.output import aligned, has_unicode, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="+", help="a folder of runs, a run or a table")
    add("--tag", required=True, help="the scalar or the column to compare")
    options.add_patterns(parser, "run")
    by = 'group by this hyperparameter; may be repeated; "run" keeps all runs apart'
    add("--by", action="append", default=[], metavar="KEY", help=by)
    spreads = (
        "the mean's deviation (default), its 95%% confidence interval, or the median's quartiles"
    )
    add("--spread", choices=("std", "ci", "quartiles"), default="std", help=spreads)
    smoothing = "from 0 (default) up to 1, as TensorBoard's slider"
    add("--smoothing", type=float, default=0.0, metavar="WEIGHT", help=smoothing)
    axes = "time counts the seconds from each run's first point"
    add("--axis", choices=("step", "time"), default="step", help=axes)
    add("--best", choices=("max", "min"), help="by default, min for a tag like a loss or an error")
    options.add_table_options(parser)
    outputs = (
        "write a figure (.png, .pdf, .svg), a table (.csv, .json, .md) or a folder for "
        "TensorBoard; may be repeated"
    )
    add("-o", "--output", action="append", default=[], metavar="FILE", help=outputs)


def run(args: argparse.Namespace) -> int:
    require("numpy")
    from ...analysis.comparison import compare
    from .results import Results, check_output

    for path in args.output:
        check_output(path)
    groups = compare(
        args.paths,
        args.tag,
        by=args.by,
        runs=args.runs,
        smoothing=args.smoothing,
        axis=args.axis,
        **options.table_options(args)._asdict(),
    )
    results = Results(groups, args.spread, args.best)
    for line in [results.caption(), *aligned(results.text_rows(), right=range(1, 6))]:
        say(line if has_unicode() else line.replace("±", "+/-"))
    for path in args.output:
        results.write(path)
        say(f"Wrote {path}")
    return 0
