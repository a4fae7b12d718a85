"""The options by which `show` and `export` choose what to read."""

import argparse
from fnmatch import fnmatchcase
from typing import Dict, Sequence

from ..reader import runs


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
    parser.add_argument("--include-purged", action="store_true", help="keep obsolete points")
    parser.add_argument("--strict", action="store_true", help="stop at damage")


def matches(name: str, patterns: Sequence[str]) -> bool:
    """Whether any pattern fits. A name with brackets in it also matches itself."""
    return any(name == pattern or fnmatchcase(name, pattern) for pattern in patterns)


def wants_tag(args: argparse.Namespace, tag: str) -> bool:
    return not args.tags or matches(tag, args.tags)


def chosen_runs(args: argparse.Namespace) -> Dict[str, runs.Run]:
    found = runs.all_runs(args.path)
    chosen = {name: run for name, run in found.items() if not args.runs or matches(name, args.runs)}
    if not chosen:
        raise ValueError(f"no run matches --run; there are {runs.listing(list(found))}")
    return chosen
