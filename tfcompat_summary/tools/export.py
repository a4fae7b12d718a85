"""Exports scalars as a table with the columns run, tag, step, wall_time and value."""

import json
import math
import os
from typing import Iterable, Iterator, Mapping, Sequence, Tuple

from ..errors import warn
from ..reader.damage import Watcher
from ..reader.runs import Run
from ..system.disk import replacing
from ..system.paths import is_device
from ..system.terminal import printable
from ..tables import cells
from .selection import matches

# Each format's text before the rows, between two of them, and after them.
FORMATS = {
    "csv": ("run,tag,step,wall_time,value\n", "\n", "\n"),
    "json": ("[\n", ",\n", "\n]\n"),
    "jsonl": ("", "\n", "\n"),
}
_ROWS_AT_ONCE = 10_000


def export(
    runs: Mapping[str, Run],
    tags: Sequence[str],
    step_limits: Tuple[float, float],
    form: str,
    include_purged: bool,
    for_terminal: bool,
    watcher: Watcher,
) -> Iterator[bytes]:
    """The table as UTF-8, piece by piece. `for_terminal` escapes control characters in names."""
    from ..reader.series import read_series

    start, separator, end = FORMATS[form]
    (min_step, max_step), has_rows = step_limits, False
    yield start.encode()
    for name, run in runs.items():
        all_series = read_series(run, lambda tag: matches(tag, tags), watcher, include_purged)
        for done, ((tag, _), series) in enumerate(all_series.items()):
            watcher.reached("the tags", done, len(all_series))
            head = _row_head(name, tag, form, for_terminal)
            for first in range(0, len(series.steps), _ROWS_AT_ONCE):
                columns = (column[first : first + _ROWS_AT_ONCE].tolist() for column in series)
                rows = separator.join(
                    f"{head},{step},{t},{y}"
                    if form == "csv"
                    else f'{head}, "step": {step}, "wall_time": {_json(t)}, "value": {_json(y)}}}'
                    for step, y, t in zip(*columns)
                    if min_step <= step <= max_step
                )
                if rows:
                    yield (separator + rows if has_rows else rows).encode()
                    has_rows = True
    yield (end if has_rows else end[1:]).encode()
    if not has_rows:
        warn("no scalar was found" + (" with such a tag" if tags else ""))


def save(pieces: Iterable[bytes], path: str) -> None:
    """Write a table to `path`. An older file is replaced only once the new one is whole."""
    if "tfevents" in os.path.basename(path):
        raise ValueError(f"{path} would pass for an event file; choose another name")
    with open(path, "wb") if is_device(path) else replacing(os.path.realpath(path)) as file:
        file.writelines(pieces)


def _row_head(run: str, tag: str, form: str, for_terminal: bool) -> str:
    """The start that all rows of one curve share."""
    names = [name.encode(errors="backslashreplace").decode() for name in (run, tag)]
    if form == "csv":
        return ",".join(cells.encode(printable(name) if for_terminal else name) for name in names)
    return json.dumps(dict(zip(("run", "tag"), names)))[:-1]


def _json(number: float) -> str:
    """JSON has no NaN or infinity, so they go as strings, as in TensorBoard's own API."""
    return repr(number) if math.isfinite(number) else f'"{json.dumps(number)}"'
