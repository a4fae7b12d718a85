"""Compare a tag between groups of runs, such as settings with several seeds each.

Runs are averaged if their settings and their paths agree, a seed aside.

Example: tfcompat-summary compare runs --tag return -o return.pdf
"""

import argparse

from ...environment.optional import require
from ..common import options
from ..common.output import aligned, has_unicode, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="+", help="a folder of runs, a run or a table")
    tags = "the scalar or the column to compare; * matches anything; may be repeated"
    add("--tag", action="append", required=True, dest="tags", metavar="PATTERN", help=tags)
    options.add_patterns(parser, "run")
    by = 'group by this hyperparameter; may be repeated; "run" keeps all runs apart'
    add("--by", action="append", default=[], metavar="KEY", help=by)
    groups = "group by what this regular expression captures in each run's name"
    add("--group", metavar="REGEX", help=groups)
    panels = (
        "draw a panel for each environment, or for each value of this hyperparameter or regular "
        "expression; each tag has its own anyway"
    )
    add("--panel", nargs="?", const="environment", metavar="KEY", help=panels)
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
    add("--xlabel", metavar="TEXT", help="the label of the figure's horizontal axis")
    add("--ylabel", metavar="TEXT", help="the label of its vertical axis")
    legend = "a group's entry in the legend; may be repeated"
    add("--legend", action="append", default=[], metavar="GROUP=TEXT", help=legend)


def run(args: argparse.Namespace) -> int:
    require("numpy")
    from ...analysis.comparison import compare_tags
    from ...analysis.grouping import Choices
    from .outputs import check_output, wording_of, write
    from .results import Results

    for path in args.output:
        check_output(path)
    choices = Choices(args.by, args.group, None if args.panel == "tag" else args.panel)
    table_options = options.table_options(args)
    comparisons = compare_tags(
        args.paths, args.tags, args.runs, choices, args.smoothing, args.axis, table_options
    )
    all_results = [Results(groups, args.spread, args.best) for groups in comparisons]
    wording = wording_of(all_results, args.xlabel, args.ylabel, args.legend)
    for index, results in enumerate(all_results):
        table = aligned(results.text_rows(), right=range(1, 6))
        for line in [*[""] * (index > 0), results.caption(), *table]:
            say(line if has_unicode() else line.replace("±", "+/-"))
    for path in args.output:
        write(all_results, path, wording)
        say(f"Wrote {path}")
    return 0
