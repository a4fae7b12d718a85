"""A run's counters, as exactly as its files hold them.

The event file tells how far the run has got, but it holds only each epoch's mean of a counter,
as a float32. We note the exact value in `counters.jsonl`. In a run that FSRL wrote, the exact
mean is in `progress.txt`. A value from either file is used only if it agrees with the event file.
"""

import contextlib
import math
import os
import struct
from typing import Iterator, List, Mapping, Optional, Tuple

from ...errors import warn
from ...reader import last, runs
from ...reader.damage import DamageCollector
from ...reader.stream import stream
from ...tables import cells, json_lines
from ...tables.text_files import read_text
from ...tables.write.json_table import JsonTable
from ._files import progress_tables
from ._statistics import Statistics

EPISODE = "update/episode"
ENV_STEP = "update/env_step"
GRADIENT_STEPS = "update/gradient_steps"


class Counters:
    def __init__(self, events_folder: str, progress_path: str) -> None:
        self._folder = events_folder
        self._progress_path = progress_path
        self._notes_path = os.path.join(events_folder, "counters.jsonl")
        self._notes: Optional[JsonTable] = None

    def note(self, step: int, stored: Mapping[str, Statistics]) -> None:
        """Call before the event is written, so that a kill leaves no event without its note."""
        keys = [key for key in (EPISODE, GRADIENT_STEPS) if key in stored]
        if keys:
            self._notes = self._notes or JsonTable(self._notes_path)
            values = {key: {"mean": stored[key].mean, "last": stored[key].last} for key in keys}
            self._notes.write({"step": step, **values})

    def close(self) -> None:
        if self._notes is not None:
            self._notes.close()
            self._notes = None

    def restore(self) -> Tuple[int, int, int]:
        points = [last.last_scalar(self._folder, tag) for tag in (EPISODE, GRADIENT_STEPS)]
        # `write_without_reset` moves the counters on without an `update/env_step`.
        ends = [*points, last.last_scalar(self._folder, ENV_STEP)]
        steps = {point.step for point in ends if point}
        env_step = self._last_written_step() if len(steps) > 1 else max(steps, default=0)
        return self._exact(EPISODE, points[0]), env_step, self._exact(GRADIENT_STEPS, points[1])

    def _last_written_step(self) -> int:
        """The step that was written last. After a restart, it need not be the greatest."""
        step = 0
        tags = {EPISODE, ENV_STEP, GRADIENT_STEPS}
        # Damage is not reported here, since reading the counters has already warned of it.
        for record in stream(runs.run_in(self._folder), DamageCollector()):
            if not record.purged and any(entry.tag in tags for entry in record.event.entries):
                step = record.event.step
        return step

    def _exact(self, tag: str, point: Optional[last.Point]) -> int:
        if point is None:
            return 0
        if not math.isfinite(point.value):
            raise ValueError(f"{self._folder}: tag {tag!r} ends in {point.value}, not in a count")
        exact = [*self._in_notes(tag, point)]
        for path in () if exact else progress_tables(self._progress_path):
            with contextlib.suppress(ValueError):  # A table that was set aside may be binary.
                exact += _in_table(path, tag, point)
        if not exact and point.value >= 2**24:
            warn(f"{tag!r} is restored only as a float32; {self._progress_path} does not tell more")
        return round(exact[-1] if exact else point.value)

    def _in_notes(self, tag: str, point: last.Point) -> Iterator[float]:
        if not os.path.isfile(self._notes_path):
            return
        try:
            for _, row in json_lines.read(self._notes_path):
                if row["step"] == point.step and tag in row and _agrees(row[tag]["mean"], point):
                    yield +row[tag]["last"]  # The plus raises TypeError unless it is a number.
        except (KeyError, TypeError, ValueError, struct.error) as error:
            warn(f"{self._notes_path} is damaged, so {tag!r} may come out as a mean ({error})")


def _in_table(path: str, tag: str, point: last.Point) -> Iterator[float]:
    header, *rows = (line.split("\t") for line in read_text(path).split("\n"))
    names = [name.strip() for name in header]
    for row in rows:
        if cells.decode(row[0].strip()) == point.step:
            # FSRL's rows may be shifted against the header, so other cells are tried too.
            named = _agreeing([cell for name, cell in zip(names, row) if name == tag], point)
            candidates = named or _agreeing(row[1:], point)
            if len(set(candidates)) == 1:
                yield candidates[0]


def _agreeing(row: List[str], point: last.Point) -> List[float]:
    numbers = (float(cell) for cell in map(str.strip, row) if cells.spells_number(cell))
    return [number for number in numbers if _agrees(number, point)]


def _agrees(number: float, point: last.Point) -> bool:
    try:
        return struct.pack("<f", number) == struct.pack("<f", point.value)
    except OverflowError:
        return False
