"""One tag's curve in each run, whether the run is event files or a table."""

import posixpath
from typing import Dict, List, NamedTuple, Sequence, Set

import numpy as np

from ..errors import WarnOnce, warn
from ..reader.damage import ReadWatcher
from ..reader.many_runs import read_many
from ..reader.runs import Run, listing
from ..reader.selection import ancestors, matches, near, prefixed
from ..reader.series import Scalars
from ..reader.sources import find
from ..reader.table_scalars import read_columns
from ..system import paths
from ..tables.read.table import TableOptions
from ..tables.write.earlier_runs import was_set_aside
from .hparams import Hparams, Owners, recorded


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
        found = find(places)
        self._read_runs(found.runs, patterns)
        for name, tables in found.tables_apart_from(self._points).items():
            if name in found.named or matches(name, patterns):
                for files in tables:
                    if name not in self._points:
                        self._read_table(name, files)
        names = [name for name in self._points if matches(name, patterns)]
        if not any(matches(name, patterns) for name in self._runs):
            raise ValueError(f"no run matches; there are {listing(sorted(self._runs))}")
        if not names:
            raise ValueError(f"no run has the scalar {self._tag!r}; {near(self._tag, self._tags)}")
        self._warn_of_runs_without_tag(patterns)
        owners = Owners(self._hparams)
        return [
            self._curve(name, owners) for name in names if not self._repeats_parent(name, owners)
        ]

    def _read_runs(self, runs: Dict[str, Run], patterns: Sequence[str]) -> None:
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
        table = read_columns(files, self._is_wanted, self._options)
        for run, by_tag in table.scalars.items():
            self._runs.add(prefixed(name, run))
            if self._tag in by_tag:
                self._points[prefixed(name, run)] = by_tag[self._tag]
                if run in table.hparams:
                    self._hparams.setdefault(prefixed(name, run), table.hparams[run])
                if table.hint:
                    self._warn_once(table.hint, "steps")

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


def _relatives(name: str) -> List[str]:
    """The folders above a run, and the other half of a run of Keras."""
    folder, _, last = name.rpartition("/")
    twins = ("train", "validation") if last in ("train", "validation") else ()
    return [*ancestors(name), *(prefixed(folder, twin) for twin in twins)]
