"""Write all scalars as a table: run, tag, step, wall_time, value."""

import argparse
import contextlib
import functools
import json
import math
import os
import sys
from typing import IO, Iterator, List, Optional

from ..errors import warn
from ..reader.runs import Run
from ..system.disk import replacing
from ..system.terminal import printable
from ..tables import cells
from . import selection
from .progress_line import Progress

_ROWS_AT_ONCE = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    selection.add_arguments(parser)
    parser.add_argument(
        "--format",
        choices=("csv", "json", "jsonl"),
        help="json is one array, jsonl one object a line; by default from FILE's ending, else csv",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="instead of standard output")
    parser.add_argument("--min-step", type=int, default=-math.inf, metavar="N")
    parser.add_argument("--max-step", type=int, default=math.inf, metavar="N")


def run(args: argparse.Namespace) -> int:
    ending = os.path.splitext(args.output or "")[1][1:].lower()
    form = args.format or (ending if ending in ("json", "jsonl") else "csv")
    start, separator, end = {
        "csv": ("run,tag,step,wall_time,value\n", "\n", "\n"),
        "json": ("[\n", ",\n", "\n]\n"),
        "jsonl": ("", "\n", "\n"),
    }[form]
    chosen = selection.chosen_runs(args)

    with _output(args.output) as out, Progress(args.strict) as progress:
        out.write(start.encode())
        wrote = False
        for name, found in chosen.items():
            for lines in _lines(args, name, found, form, progress, out.isatty()):
                out.write(((separator if wrote else "") + separator.join(lines)).encode())
                wrote = True
        out.write((end if wrote else end[1:]).encode())
    if not wrote:
        warn("no scalar was found" + (" with such a tag" if args.tags else ""))
    return 0


def _lines(
    args: argparse.Namespace, run: str, found: Run, form: str, progress: Progress, on_tty: bool
) -> Iterator[List[str]]:
    from ..reader.series import read_series

    wanted = functools.partial(selection.wants_tag, args)
    all_series = read_series(found, wanted, progress, args.include_purged)
    for done, ((tag, _), series) in enumerate(all_series.items()):
        if on_tty:
            progress.clear()
        else:
            progress.reached("the tags", done, len(all_series))
        names = [name.encode(errors="backslashreplace").decode() for name in (run, tag)]
        if form == "csv":
            head = ",".join(cells.encode(printable(name) if on_tty else name) for name in names)
        else:
            head = json.dumps(dict(zip(("run", "tag"), names)))[:-1]
        for start in range(0, len(series.steps), _ROWS_AT_ONCE):
            columns = (column[start : start + _ROWS_AT_ONCE].tolist() for column in series)
            lines = [
                f"{head},{step},{t},{value}"
                if form == "csv"
                else f'{head}, "step": {step}, "wall_time": {_json(t)}, "value": {_json(value)}}}'
                for step, value, t in zip(*columns)
                if args.min_step <= step <= args.max_step
            ]
            if lines:
                yield lines


def _json(number: float) -> str:
    """JSON has no NaN or infinity, so they go as strings, as in TensorBoard's own API."""
    return repr(number) if math.isfinite(number) else f'"{json.dumps(number)}"'


@contextlib.contextmanager
def _output(path: Optional[str]) -> Iterator[IO[bytes]]:
    """Standard output, or a file that takes the place of an older one only when it is whole."""
    if path in (None, "-"):
        yield sys.stdout.buffer
        return
    assert path is not None
    if "tfevents" in os.path.basename(path):
        raise ValueError(f"{path} would pass for an event file; choose another name")
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
        with open(path, "wb") as file:
            yield file
        return
    with replacing(os.path.realpath(path)) as file:
        yield file
