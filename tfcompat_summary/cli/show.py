"""List the runs and tags, each with its count, last step, last value and a sparkline.

Example: tfcompat-summary show runs --tag "train/*"
"""

import argparse
import functools
import sys

from ..reader.event_index import SCALAR
from ..tools.selection import matches, select_runs
from ..values import Array
from .output import Progress, say, say_table

_BARS, _ASCII_BARS = "▁▂▃▄▅▆▇█", "_.-~=+*#"
_SPARKLINE_WIDTH = 24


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


def run(args: argparse.Namespace) -> int:
    from ..reader.series import read_series

    wanted = functools.partial(matches, patterns=args.tags)
    for name, logged in select_runs(args.path, args.runs).items():
        progress = Progress(args.strict)
        all_series = read_series(logged, wanted, progress, args.include_purged, only_scalars=False)
        say(logged.folder.path if name == "." else name)
        rows = []
        for (tag, kind), (steps, values, _) in sorted(all_series.items()):
            last = [f"{values[-1]:.6g}", sparkline(values)] if kind == SCALAR else [f"({kind})", ""]
            rows.append([tag, str(len(steps)), str(steps[-1]), *last])
        if rows:
            say_table([["tag", "count", "last step", "last value", ""], *rows], right=(1, 2, 3))
        elif args.tags:
            say("  no tag matches")
        else:
            say("  no values; `tfcompat-summary doctor` says why")
    return 0


def sparkline(values: Array) -> str:
    """The mean of each stretch of `values` as a bar; a blank where none is finite."""
    import numpy as np

    bars = _BARS if "utf" in (sys.stdout.encoding or "").lower() else _ASCII_BARS
    stretches = np.array_split(values, min(len(values), _SPARKLINE_WIDTH))
    finite = [stretch[np.isfinite(stretch)] for stretch in stretches]
    # The values are divided first, and halved, so that no sum or difference overflows.
    means = [float((part / (2 * part.size)).sum()) if part.size else None for part in finite]
    known = [mean for mean in means if mean is not None] or [0.0]
    low, span = min(known), max(known) - min(known)
    if span <= 1e-12 * abs(low):
        span = float("inf")
    return "".join(" " if m is None else bars[round((m - low) / span * 7)] for m in means)
