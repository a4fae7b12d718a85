"""List the runs and tags, each with its count, last step, last value, range and a sparkline.

With more than eight runs, each run gets one row.

Example: tfcompat-summary show runs --tag "train/*" --follow
"""

import argparse
import contextlib
import math
import shutil
import sys
import time
from typing import TYPE_CHECKING, Dict, List, NoReturn

from ...analysis.hparams import Hparams, Owners, differing, label
from ...environment.optional import require
from ...reader.event_index import SCALAR
from ...reader.selection import TagFilter
from ...reader.sources import find
from ...system.terminal import emit, printable
from ..common import options
from ..common.output import Progress, aligned, has_unicode, report, say

if TYPE_CHECKING:
    from .overview import RunOverviews
    from .trend import Overview, Trend

_BARS = "▁▂▃▄▅▆▇█"
_ASCII_BARS = "_.-~=+*#"
_SPARKLINE_WIDTH = 24
_MAX_RUNS_IN_FULL = 8
_MAX_HPARAMS = 30  # Hugging Face's trainer saves more than a hundred.
_MAX_TAGS_IN_ROW = 4
_SECONDS_BETWEEN_UPDATES = 1.0
_UNITS = (("days", 86400), ("h", 3600), ("min", 60))
_CURSOR_HOME = "\x1b[H"
_ERASE_LINE_END = "\x1b[K"
_ERASE_BELOW = "\x1b[J"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    add = parser.add_argument
    add("--json", action="store_true", help="print one line of JSON, for other programs")
    add("-f", "--follow", action="store_true", help="wait for runs, and draw again as they grow")


def run(args: argparse.Namespace) -> int:
    require("numpy")
    from .overview import RunOverviews

    wanted = TagFilter(args.tags or None)
    table_options = options.table_options(args)
    runs = RunOverviews(args.runs, wanted, table_options, args.include_purged, live=args.follow)
    if args.follow:
        _follow(runs, args)
    found = find(args.paths)
    found.require_match(args.runs)
    runs.update(found, lambda: Progress(args.strict))
    for line in _lines(runs, args):
        say(line)
    wanted.report_unused()
    return 0


def _follow(runs: "RunOverviews", args: argparse.Namespace) -> NoReturn:
    """Show each new state until Ctrl-C. While there is no run, wait for one."""
    matching = f" that matches {' or '.join(args.runs)}" if args.runs else ""
    waiting = f"waiting for a run in {', '.join(args.paths)}{matching}"
    shown = None
    while True:
        with contextlib.suppress(FileNotFoundError):  # The folder is being cleared for a new run.
            runs.update(find(args.paths, may_be_empty=True), lambda: Progress(args.strict))
        state = runs.as_json()
        if sys.stdout.isatty() and not args.json:
            _redraw(_lines(runs, args) or [waiting])
        elif shown is None and not runs.by_run:
            report(waiting)
        elif state != shown and runs.by_run:  # A pipe cannot be redrawn, so it gets each state.
            for line in _lines(runs, args):
                say(line)
        shown = state
        time.sleep(_SECONDS_BETWEEN_UPDATES)


def _redraw(lines: List[str]) -> None:
    """Write over the last drawing. Clearing the screen first would flicker over ssh."""
    Progress.clear()
    width, height = shutil.get_terminal_size()
    if len(lines) >= height:
        lines = [*lines[: height - 2], "... choose fewer with --run or --tag"]
    text = "".join(f"{printable(line)[: width - 1]}{_ERASE_LINE_END}\n" for line in lines)
    emit(sys.stdout, _CURSOR_HOME + text + _ERASE_BELOW)


def _lines(runs: "RunOverviews", args: argparse.Namespace) -> List[str]:
    if args.json:
        return [runs.as_json()]
    overviews = runs.by_run
    if len(overviews) > _MAX_RUNS_IN_FULL:
        return _one_row_each(overviews)
    lines = []
    for name, overview in overviews.items():
        title = args.paths[0] if name == "." else name
        trends = overview.trends
        lines.append(f"{title}  (written {_age(overview)})" if trends else title)
        lines += [f"  {_first_of(overview.hparams)}"] if overview.hparams else []
        if trends:
            rows = [["tag", "count", "last step", "last value", "min", "max", ""]]
            rows += [_row(tag, kind, trend) for (tag, kind), trend in trends.items()]
            lines += aligned(rows, right=(1, 2, 3, 4, 5))
        elif args.tags:
            lines.append("  no tag matches")
        elif not overview.hparams:
            lines.append("  no values; `tfcompat-summary doctor` says why")
    return lines


def _first_of(hparams: Hparams) -> str:
    shown = label(dict(list(hparams.items())[:_MAX_HPARAMS]))
    more = len(hparams) - _MAX_HPARAMS
    return f"{shown} and {more} more, which --json lists" if more > 0 else shown


def _row(tag: str, kind: str, trend: "Trend") -> List[str]:
    row = [tag, str(trend.count), str(trend.last_step)]
    if kind != SCALAR:
        return [*row, f"({kind})", "", "", ""]
    bars = _BARS if has_unicode() else _ASCII_BARS
    levels = trend.levels(_SPARKLINE_WIDTH)
    sparkline = "".join(" " if level is None else bars[round(level * 7)] for level in levels)
    extremes = ["" if math.isnan(number) else f"{number:.6g}" for number in (trend.min, trend.max)]
    return [*row, f"{trend.last_value:.6g}", *extremes, sparkline]


def _one_row_each(overviews: Dict[str, "Overview"]) -> List[str]:
    """List each run's age, last step, a few last values, and the hparams that differ."""
    owners = Owners({name: run.hparams for name, run in overviews.items() if run.hparams})
    keys = differing(list(filter(None, map(owners.hparams, overviews))))
    by_run = {name: overview.trends for name, overview in overviews.items()}
    tags = sorted({tag for trends in by_run.values() for tag, kind in trends if kind == SCALAR})
    shown = tags[:_MAX_TAGS_IN_ROW]
    rows = [["run", "written", "last step", *shown, "hyperparameters" * bool(keys)]]
    for name, trends in by_run.items():
        step = max((trend.last_step for trend in trends.values()), default="")
        last = [trends.get((tag, SCALAR)) for tag in shown]
        values = [f"{trend.last_value:.6g}" if trend else "" for trend in last]
        settings = label({key: value for key, value in owners.hparams(name).items() if key in keys})
        rows.append([name, _age(overviews[name]), str(step), *values, settings])
    more = [f"{len(tags) - len(shown)} more tags; choose with --tag"] * (tags != shown)
    return aligned(rows, indent="", right=range(1, 3 + len(shown))) + more


def _age(overview: "Overview") -> str:
    seconds = max(time.time() - overview.last_written, 0)
    if not math.isfinite(seconds):
        return "never"
    unit, size = next((pair for pair in _UNITS if seconds >= 2 * pair[1]), ("s", 1))
    return f"{seconds // size:.0f} {unit} ago"
