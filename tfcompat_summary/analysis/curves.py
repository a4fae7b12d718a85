"""One tag's curve in each run, whether the run is event files or a table."""

import math
import os
import posixpath
from typing import Dict, Iterator, List, NamedTuple, Sequence, Set, Tuple

import numpy as np

from ..errors import WarnOnce, warn
from ..reader.damage import ReadWatcher
from ..reader.many_runs import read_many
from ..reader.runs import listing, search
from ..reader.selection import matches, near, prefixed, prefixes
from ..reader.series import Scalars
from ..system import paths
from ..tables.cells import spells_number
from ..tables.read.files import is_checkpoint, read_table, tables_in
from ..tables.read.steps import settle_steps, step_hint
from ..tables.read.table import TableOptions, TableRow
from ..tables.rows import joined, leaves
from ..tables.write.earlier_runs import was_set_aside
from ..wire.run_folder import is_event_file
from .hparams import Hparams, Owners, ancestors, recorded


class Curve(NamedTuple):
    run: str
    points: Scalars
    hparams: Hparams
    part: str
    """The run's folder below the one that has its hyperparameters, such as `validation`."""


class CurveReader:
    """Reads `tag` from runs and tables. Event files are preferred to the table beside them."""

    def __init__(self, tag: str, options: TableOptions) -> None:
        self._tag = tag
        self._options = options
        self._points: Dict[str, Scalars] = {}
        self._hparams: Dict[str, Hparams] = {}
        self._runs: Set[str] = set()
        self._tags: Set[str] = set()
        self._warn_once = WarnOnce()

    def read(self, places: Sequence[paths.PathLike], patterns: Sequence[str]) -> List[Curve]:
        roots = prefixes(places)
        tables = {root: prefix for root, prefix in roots.items() if _is_table(root)}
        for path, name in zip(tables, _short_names(list(tables.values()))):
            self._read_table(name, [path])
        for root in (root for root in roots if root not in tables):
            self._read_folder(root, roots[root], patterns)
        names = [name for name in self._points if matches(name, patterns)]
        if not self._runs:
            raise FileNotFoundError(f"no run or table in {listing(list(roots))}")
        if not any(matches(name, patterns) for name in self._runs):
            raise ValueError(f"no run matches; there are {listing(sorted(self._runs))}")
        if not names:
            raise ValueError(f"no run has the scalar {self._tag!r}; {near(self._tag, self._tags)}")
        self._warn_of_runs_without_tag(patterns)
        owners = Owners(self._hparams)
        return [
            self._curve(name, owners) for name in names if not self._repeats_parent(name, owners)
        ]

    def _read_folder(self, root: str, prefix: str, patterns: Sequence[str]) -> None:
        runs = {prefixed(prefix, name): run for name, run in search(root).items()}
        earlier = [name for name in runs if was_set_aside(name)]
        if earlier:
            warn(f"the logger's earlier runs are left out: {listing(earlier)}")
        runs = {name: run for name, run in runs.items() if name not in earlier}
        self._runs.update(runs)
        chosen = {name: run for name, run in runs.items() if matches(name, patterns)}
        hparam_records = {}
        for name, data in read_many(chosen, self._is_wanted, ReadWatcher(), include_purged=False):
            hparam_records[name] = data.hparams
            if self._tag in data.scalars:
                self._points[name] = self._at_steps(data.scalars, chosen[name].folder.path)
        self._hparams.update(recorded(runs, hparam_records))
        # A table in or above a run that has the tag only repeats that run, or sums several up.
        above = self._folders_above_curves()
        for name, folder in _folders(root, prefix or ".", set(self._points)):
            if name not in above and matches(name, patterns):
                for files in tables_in(folder):
                    if name not in self._points:
                        self._read_table(name, files)

    def _folders_above_curves(self) -> Set[str]:
        return {folder for name in self._points for folder in ancestors(name)}

    def _is_wanted(self, tag: str) -> bool:
        self._tags.add(tag)
        return tag in (self._tag, self._options.step_key)

    def _at_steps(self, by_tag: Dict[str, Scalars], folder: str) -> Scalars:
        """The tag's points. With a `step_key`, that scalar's values replace their steps."""
        points = by_tag[self._tag]
        step_key = self._options.step_key
        if step_key is None:
            return points
        if step_key not in by_tag:
            raise ValueError(f"{folder} has no scalar {step_key!r} to take for steps")
        steps, values, _ = by_tag[step_key]
        order = np.argsort(steps, kind="mergesort")
        new_steps = np.interp(points.steps, steps[order], values[order])
        return points._replace(steps=np.rint(new_steps).astype(np.int64))

    def _read_table(self, name: str, files: List[str]) -> None:
        table = read_table(files, self._options)
        self._runs.update({prefixed(name, row.run) for row in table.rows} or [name])
        rows = [row._replace(values=_numbers(row)) for row in table.rows]
        self._tags.update(*(row.values for row in rows))
        if not any(self._tag in row.values for row in rows):
            return
        table = settle_steps(table._replace(rows=rows), self._options.step_key)
        hint = step_hint(table)
        if hint:
            self._warn_once(hint, "steps")
        by_run: Dict[str, List[Tuple[int, float, float]]] = {}
        for row in table.rows:
            if self._tag in row.values:
                wall_time = math.nan if row.wall_time is None else row.wall_time
                by_run.setdefault(row.run, []).append((row.step, row.values[self._tag], wall_time))
        for run, points in by_run.items():
            columns = map(np.array, zip(*points), (np.int64, np.float64, np.float64))
            self._points[prefixed(name, run)] = Scalars(*columns)
            if table.hparams.get(run):
                self._hparams.setdefault(prefixed(name, run), table.hparams[run])

    def _curve(self, name: str, owners: Owners) -> Curve:
        owner = owners.owner(name)
        part = posixpath.relpath(name, owner) if owner and owner in ancestors(name) else ""
        return Curve(name, self._points[name], owners.hparams(name), part)

    def _repeats_parent(self, name: str, owners: Owners) -> bool:
        """Whether it only repeats its parent's last value, as torch's `add_hparams` does."""
        parent = next(ancestors(name), None)
        if parent not in self._points or name not in self._hparams:
            return False
        return len(self._points[name].steps) == 1 and owners.hparams(parent) == self._hparams[name]

    def _warn_of_runs_without_tag(self, patterns: Sequence[str]) -> None:
        """Warn of runs that lack the tag, unless a parent, a sub-run or a Keras twin has it."""
        lacking = [
            name
            for name in sorted(self._runs - self._folders_above_curves() - self._points.keys())
            if matches(name, patterns) and self._points.keys().isdisjoint(_relatives(name))
        ]
        if lacking:
            warn(f"these runs have no {self._tag!r}, and are left out: {listing(lacking)}")


def _is_table(path: str) -> bool:
    return os.path.exists(path) and not (os.path.isdir(path) or is_event_file(path))


def _short_names(files: List[str]) -> List[str]:
    """Run names for tables: their folders if all files have one name, or else their stems."""
    have_one_name = len(set(map(posixpath.basename, files))) == 1
    split = posixpath.split if have_one_name else posixpath.splitext
    names = [split(file)[0] or "." for file in files]
    return names if len(set(names)) == len(names) else files


def _folders(
    path: str, name: str, skipped: Set[str], above: Tuple[str, ...] = ()
) -> Iterator[Tuple[str, str]]:
    """The name and path of each local folder at or below `path` that may hold a table."""
    if name in skipped:
        return
    try:
        entries = [entry for entry in os.scandir(path) if not is_event_file(entry.name)]
    except OSError:  # It is a file or a URL, or it is unreadable, which `search` has reported.
        return
    place = os.path.realpath(path) if entries else None
    if place is None or place in above:  # A link may lead back to a folder above.
        return
    yield name, path
    for entry in sorted(entries, key=lambda entry: entry.name):
        if entry.is_dir() and not is_checkpoint(entry.name):
            yield from _folders(entry.path, prefixed(name, entry.name), skipped, (*above, place))


def _relatives(name: str) -> List[str]:
    """The folders above a run, and the other half of a run of Keras."""
    folder, _, last = name.rpartition("/")
    twins = ("train", "validation") if last in ("train", "validation") else ()
    return [*ancestors(name), *(prefixed(folder, twin) for twin in twins)]


def _numbers(row: TableRow) -> Dict[str, float]:
    """The row's numbers. JSON may have them in quotes, and `convert` reads those too."""
    numbers = {}
    for keys, value in leaves(row.values):
        if isinstance(value, (int, float)):
            numbers[joined(keys)] = value
        elif isinstance(value, str) and spells_number(value):
            numbers[joined(keys)] = float(value)
    return numbers
