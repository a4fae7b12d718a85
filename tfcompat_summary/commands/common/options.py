"""The options that several commands share."""

import argparse

from ...tables.read.table import TableOptions


def add_patterns(parser: argparse.ArgumentParser, noun: str) -> None:
    """Add `--run` or `--tag`, whose values are gathered in `runs` or `tags`."""
    parser.add_argument(
        f"--{noun}",
        action="append",
        default=[],
        dest=f"{noun}s",
        metavar="PATTERN",
        help=f"only such {noun}s; * matches anything; may be repeated",
    )


def add_selection(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths", metavar="PATH", nargs="+", help="a run, a folder of runs, an event file or a table"
    )
    add_patterns(parser, "run")
    add_patterns(parser, "tag")
    add("--include-purged", action="store_true", help="keep points that a restart drops")
    add("--strict", action="store_true", help="make a damaged file an error")
    add_table_options(parser)


def add_table_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    steps = "the column of steps; by default that of a known tool's table, else rows count from 1"
    add("--step-key", metavar="COLUMN", help=steps)
    add("--decimal", choices=(".", ","), help="the table's decimal mark")
    add("--encoding", metavar="NAME", help="the table's encoding, unless it is UTF-8 or UTF-16")


def table_options(args: argparse.Namespace) -> TableOptions:
    return TableOptions(step_key=args.step_key, decimal=args.decimal, encoding=args.encoding)


def positive_int(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
