"""Exports scalars as a table, and images and audio as files."""

import collections
import json
import math
import operator
import os
from typing import Any, Dict, Iterable, Iterator, List, Mapping, NamedTuple, Optional, Tuple

from ...analysis.hparams import Hparams
from ...errors import warn
from ...reader.damage import ReadWatcher
from ...reader.events import events_of
from ...reader.kinds import image_format
from ...reader.runs import Run
from ...reader.selection import TagFilter
from ...system import paths
from ...system.terminal import printable
from ...tables import cells
from ...tables.read.exports import HPARAM_PREFIX, wide_column
from ...values import Array
from ..common.numbers import for_json, shortest
from ..common.saving import save_file

FORMATS = ("csv", "json", "jsonl", "tsv")

# These endings are refused, because the program that opens such a file would not expect CSV.
_OTHER_FORMATS = (
    *("arrow", "bz2", "db", "feather", "gz", "h5", "hdf5", "html", "mat", "md", "npy", "npz"),
    *("ods", "orc", "parquet", "pdf", "pickle", "pkl", "png", "pq", "sqlite", "svg", "xls"),
    *("xlsx", "xml", "xz", "yaml", "yml", "zip", "zst"),
)
_ROWS_AT_ONCE = 10_000

_Points = Tuple[Array, Array, Array]  # steps, values and wall times


class Selection(NamedTuple):
    """What to export."""

    runs: Mapping[str, Run]
    wanted: TagFilter
    min_step: float
    max_step: float
    include_purged: bool
    watcher: ReadWatcher


def format_of(path: str) -> str:
    ending = os.path.splitext(path)[1][1:].lower()
    if ending in _OTHER_FORMATS:
        raise ValueError(f"cannot write {path}: the formats are {', '.join(FORMATS)}")
    if ending == "ndjson":
        return "jsonl"
    return ending if ending in FORMATS else "csv"


def export(
    selection: Selection, form: str, wide: bool, hparams: Mapping[str, Hparams], for_terminal: bool
) -> Iterator[bytes]:
    """Yield the table as pieces of UTF-8. `for_terminal` escapes control characters in names."""
    keys = sorted({key for values in hparams.values() for key in values})
    by_run: Iterable[Tuple[str, Dict[str, _Points]]] = _scalars(selection)
    names = ["run", "tag", "step", "wall_time", "value"]
    if wide:
        by_run = list(by_run)  # The header needs every tag.
        tags = sorted({tag for _, by_tag in by_run for tag in by_tag})
        names = ["run", "step", "wall_time", *map(wide_column, tags)]
    table = _TableFormatter(form, [*names, *(HPARAM_PREFIX + key for key in keys)], for_terminal)

    yield table.start()
    for run, by_tag in by_run:
        settings = [table.cell(hparams.get(run, {}).get(key)) for key in keys]
        if wide:
            columns = _side_by_side([by_tag.get(tag) for tag in tags], table)
            yield table.rows([table.cell(run)], columns, settings)
            continue
        for done, (tag, points) in enumerate(by_tag.items()):
            selection.watcher.reached("the tags", done, len(by_tag))
            for first in range(0, len(points[0]), _ROWS_AT_ONCE):
                steps, numbers, times = (part[first : first + _ROWS_AT_ONCE] for part in points)
                columns = [table.numbers(part) for part in (steps, times, numbers)]
                yield table.rows([table.cell(run), table.cell(tag)], columns, settings)
    yield table.end()
    if not table.has_rows:
        warn("no scalar was found")


def save_media(selection: Selection, folder: str) -> int:
    """Write each image and clip as `folder/run/tag/step.png` or the like, and count them."""
    runs, wanted, min_step, max_step, include_purged, watcher = selection
    uses: "collections.Counter[str]" = collections.Counter()
    for name, run in runs.items():
        for event in events_of(run, wanted, ("image", "audio"), watcher, include_purged):
            if min_step <= event.step <= max_step:
                parts = [*([] if name == "." else name.split("/")), event.tag or ""]
                stem = "/".join([*map(paths.safe_name, parts), str(event.step)])
                uses[stem.lower()] += 1  # Some file systems ignore the case.
                stem += f"_{uses[stem.lower()]}" if uses[stem.lower()] > 1 else ""
                ending = "wav" if event.kind == "audio" else image_format(event.value.encoded)
                save_file([event.value.encoded], paths.join(folder, f"{stem}.{ending}"))
    return sum(uses.values())


def _scalars(selection: Selection) -> Iterator[Tuple[str, Dict[str, _Points]]]:
    from ...reader.series import read_series

    runs, wanted, min_step, max_step, include_purged, watcher = selection
    for name, run in runs.items():
        by_tag = {}
        for (tag, _), series in read_series(run, wanted, watcher, include_purged).items():
            kept = (min_step <= series.steps) & (series.steps <= max_step)
            if wanted(tag) and kept.any():
                by_tag[tag] = (
                    series.steps[kept],
                    shortest(series.values[kept]),
                    series.wall_times[kept],
                )
        yield name, by_tag


def _side_by_side(curves: List[Optional[_Points]], table: "_TableFormatter") -> List[Any]:
    """Return columns of steps, times and each curve. A repeated step gets a second row."""
    rows: Dict[Tuple[int, int], List[Any]] = {}
    for column, points in enumerate(curves, start=2):
        if points is None:
            continue
        repeats: "collections.Counter[int]" = collections.Counter()
        for step, value, time in zip(points[0].tolist(), *map(table.numbers, points[1:])):
            repeats[step] += 1
            if (step, repeats[step]) not in rows:
                rows[step, repeats[step]] = [str(step), time, *[table.cell(None)] * len(curves)]
            rows[step, repeats[step]][column] = value
    return list(zip(*(rows[key] for key in sorted(rows))))


def _escape_percent(text: str) -> str:
    return text.replace("%", "%%")


class _TableFormatter:
    """Turns values into cells, and cells into the text of one format."""

    def __init__(self, form: str, names: List[str], for_terminal: bool) -> None:
        self._form = form
        self._for_terminal = for_terminal
        self._is_json = "json" in form
        self.has_rows = False
        names = list(map(self.cell, names))
        if self._is_json:
            self._header = "[\n" if form == "json" else ""
            labels = [f"{', ' if index else '{'}{name}: " for index, name in enumerate(names)]
        else:
            delimiter = "\t" if form == "tsv" else ","
            self._header = delimiter.join(names) + "\n"
            labels = ["", *[delimiter] * (len(names) - 1)]
        self._labels = list(map(_escape_percent, labels))  # What comes before each cell of a row.

    def cell(self, value: Any) -> str:
        if isinstance(value, str):
            value = value.encode(errors="backslashreplace").decode()
            value = printable(value) if self._for_terminal and not self._is_json else value
        return json.dumps(for_json(value)) if self._is_json else cells.encode(value)

    def numbers(self, array: Array) -> List[Any]:
        """Return the cells of an array. For speed, a number stays one if `str` gives its cell."""
        is_plain = not self._is_json or (abs(array) < math.inf).all()
        return list(array.tolist() if is_plain else map(self.cell, array.tolist()))

    def start(self) -> bytes:
        return self._header.encode()

    def rows(self, before: List[str], columns: List[List[Any]], after: List[str]) -> bytes:
        """Return the rows of `columns`, each between the same cells `before` and `after`."""
        separator = ",\n" if self._form == "json" else "\n"
        slots = [
            *map(_escape_percent, before),
            *["%s"] * len(columns),
            *map(_escape_percent, after),
        ]
        row = "".join(map(operator.add, self._labels, slots)) + "}" * self._is_json
        text = separator.join(map(row.__mod__, zip(*columns)))
        if text and self.has_rows:
            text = separator + text
        self.has_rows = self.has_rows or bool(text)
        return text.encode()

    def end(self) -> bytes:
        return b"\n" * self.has_rows + b"]\n" * (self._form == "json")
