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
from ...system import folders, paths
from ...system.terminal import printable
from ...tables import cells
from ...tables.read.exports import HPARAM_PREFIX, wide_column
from ...values import Array
from ...wire.run_folder import is_event_file

FORMATS = ("csv", "json", "jsonl", "tsv")

# CSV under such a name would only fail in the program that opens it.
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
    return "jsonl" if ending == "ndjson" else ending if ending in FORMATS else "csv"


def export(
    selection: Selection, form: str, wide: bool, hparams: Mapping[str, Hparams], for_terminal: bool
) -> Iterator[bytes]:
    """The table as UTF-8, piece by piece. `for_terminal` escapes control characters in names."""
    keys = sorted({key for values in hparams.values() for key in values})
    by_run: Iterable[Tuple[str, Dict[str, _Points]]] = _scalars(selection)
    names = ["run", "tag", "step", "wall_time", "value"]
    if wide:
        by_run = list(by_run)  # The header needs every tag.
        tags = sorted({tag for _, by_tag in by_run for tag in by_tag})
        names = ["run", "step", "wall_time", *map(wide_column, tags)]
    table = _Table(form, [*names, *(HPARAM_PREFIX + key for key in keys)], for_terminal)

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


def save(pieces: Iterable[bytes], path: str) -> None:
    """Write a table to `path`. An older file is replaced only once the new one is whole."""
    if is_event_file(path):
        raise ValueError(f"{path} would pass for an event file; choose another name")
    with folders.saving(path) as file:
        file.writelines(pieces)


def save_media(selection: Selection, folder: str) -> int:
    """Write each image and clip as `folder/run/tag/step.png` or the like. Returns their number."""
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
                save([event.value.encoded], paths.join(folder, f"{stem}.{ending}"))
    return sum(uses.values())


def for_json(value: Any) -> Any:
    """JSON has no NaN or infinity, so they go as strings, as in TensorBoard's own API."""
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def shortest(values: Array) -> Array:
    """The numbers with the fewest digits that stand for the same float32, if all are float32."""
    import numpy as np

    with np.errstate(all="ignore"):
        narrow = values.astype(np.float32)
        if not ((narrow == values) | np.isnan(values)).all():
            return values
        is_count = (values == np.rint(values)) & (np.abs(values) < 2**53)  # These keep all digits.
        # Powers of ten are exact up to 1e22, so dividing by one gives the nearest to a decimal.
        decimals = 8 - np.floor(np.log10(np.abs(values)))
        is_usual = (decimals >= 3) & (decimals <= 22)
        scales = np.array([float(10**n) for n in range(23)])
        result, decimals = values, np.where(is_usual, decimals, 3).astype(int)
        # Nine digits always suffice. Where fewer than six do, rounding to six gives them too.
        for fewer in range(4):
            scale = scales[decimals - fewer]
            rounded = np.rint(values * scale) / scale
            result = np.where(rounded.astype(np.float32) == narrow, rounded, result)
    others = ~is_usual & ~is_count
    result[others] = narrow[others].astype("S20").astype(np.float64)
    return np.where(is_count, values, result)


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


def _side_by_side(curves: List[Optional[_Points]], table: "_Table") -> List[Any]:
    """The cells of the steps, the times and each curve. A tag's repeated step gets a second row."""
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


def _literal(text: str) -> str:
    return text.replace("%", "%%")


class _Table:
    """Turns values into cells, and cells into the text of one format."""

    def __init__(self, form: str, names: List[str], for_terminal: bool) -> None:
        self._form, self._for_terminal, self._is_json = form, for_terminal, "json" in form
        self.has_rows = False
        names = list(map(self.cell, names))
        if self._is_json:
            self._header = "[\n" if form == "json" else ""
            labels = [f"{', ' if index else '{'}{name}: " for index, name in enumerate(names)]
        else:
            delimiter = "\t" if form == "tsv" else ","
            self._header = delimiter.join(names) + "\n"
            labels = ["", *[delimiter] * (len(names) - 1)]
        self._labels = list(map(_literal, labels))  # What comes before each cell of a row.

    def cell(self, value: Any) -> str:
        if isinstance(value, str):
            value = value.encode(errors="backslashreplace").decode()
            value = printable(value) if self._for_terminal and not self._is_json else value
        return json.dumps(for_json(value)) if self._is_json else cells.encode(value)

    def numbers(self, array: Array) -> List[Any]:
        """Cells, or numbers whose `str` is their cell."""
        is_plain = not self._is_json or (abs(array) < math.inf).all()
        return list(array.tolist() if is_plain else map(self.cell, array.tolist()))

    def start(self) -> bytes:
        return self._header.encode()

    def rows(self, before: List[str], columns: List[List[Any]], after: List[str]) -> bytes:
        """Rows that share their first and last cells."""
        separator = ",\n" if self._form == "json" else "\n"
        slots = [*map(_literal, before), *["%s"] * len(columns), *map(_literal, after)]
        row = "".join(map(operator.add, self._labels, slots)) + "}" * self._is_json
        text = separator.join(map(row.__mod__, zip(*columns)))
        if text:
            text, self.has_rows = separator + text if self.has_rows else text, True
        return text.encode()

    def end(self) -> bytes:
        return b"\n" * self.has_rows + b"]\n" * (self._form == "json")
