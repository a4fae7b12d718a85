"""List the runs and tags, each with its count, last step, last value and a sparkline."""

import argparse
import functools
import sys
from typing import List

from ..reader.event_index import SCALAR
from ..values import Array
from . import selection
from .output import say, say_table
from .progress_line import Progress

_BARS, _ASCII_BARS = "▁▂▃▄▅▆▇█", "_.-~=+*#"
_SPARKLINE_WIDTH = 24


def add_arguments(parser: argparse.ArgumentParser) -> None:
    selection.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from ..reader.series import read_series

    wanted = functools.partial(selection.wants_tag, args)
    for name, found in selection.chosen_runs(args).items():
        with Progress(args.strict) as progress:
            all_series = read_series(
                found, wanted, progress, args.include_purged, only_scalars=False
            )
        say(found.folder.path if name == "." else name)
        rows: List[List[str]] = []
        for (tag, kind), (steps, values, _) in sorted(all_series.items()):
            last = [f"{values[-1]:.6g}", sparkline(values)] if kind == SCALAR else [f"({kind})", ""]
            rows.append([tag, str(len(steps)), str(steps[-1]), *last])
        if rows:
            say_table([["tag", "count", "last step", "last value", ""], *rows], right=(1, 2, 3))
        else:
            say(
                "  no tag matches"
                if args.tags
                else "  no values; `tfcompat-summary doctor` says why"
            )
    return 0


def sparkline(values: Array) -> str:
    """The mean of each stretch of `values` as a bar; a blank where none is finite."""
    import numpy as np

    bars = _BARS if "utf" in (sys.stdout.encoding or "").lower() else _ASCII_BARS
    stretches = np.array_split(values, min(len(values), _SPARKLINE_WIDTH))
    finite = [stretch[np.isfinite(stretch)] for stretch in stretches]
    # Divided first, and halved, so that no sum or difference overflows.
    means = [float((each / (2 * each.size)).sum()) if each.size else None for each in finite]
    known = [mean for mean in means if mean is not None] or [0.0]
    low, span = min(known), max(known) - min(known)
    if span <= 1e-12 * abs(low):
        span = float("inf")
    return "".join(" " if m is None else bars[round((m - low) / span * 7)] for m in means)
