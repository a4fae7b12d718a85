"""The options by which `show` and `export` choose what to read."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a run, a folder of runs or an event file")
    for name in ("run", "tag"):
        parser.add_argument(
            f"--{name}",
            action="append",
            default=[],
            dest=f"{name}s",
            metavar="PATTERN",
            help=f"only such {name}s; * matches anything; may be repeated",
        )
    parser.add_argument(
        "--include-purged", action="store_true", help="keep points that a restart drops"
    )
    parser.add_argument("--strict", action="store_true", help="make a damaged file an error")
