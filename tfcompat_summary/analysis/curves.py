"""Each tag's curve in each run, whether the run is event files or a table."""

import posixpath
import re
from typing import Callable, Dict, List, NamedTuple, Sequence, Set, Tuple

import numpy as np

from ..errors import WarnOnce, warn
from ..reader.damage import ReadWatcher
from ..reader.many_runs import read_many
from ..reader.runs import listing, run_in
from ..reader.selection import ancestors, matches, near, prefixed
from ..reader.series import Scalars
from ..reader.sources import Sources
from ..reader.table_scalars import TableScalars, read_columns
from ..tables.read.table import TableOptions
from ..tables.write.earlier_runs import was_set_aside
from .hparams import Hparams, Owners, recorded
from .trainer_files import KERAS_FOLDERS

ByTag = Dict[str, Scalars]

_TIME_BEFORE_HOST = re.compile(r"[A-Z][a-z]{2}\d\d_\d\d-\d\d-\d\d_")


class Curve(NamedTuple):
    run: str
    path: str
    """The run's name, without the name of the machine that torch's writer puts into it."""
    points: Scalars
    hparams: Hparams
    part: str
    """The run's folder below the one that has its hyperparameters, such as `validation`."""


class CurveReader:
    """Reads the tags in one pass. A folder's event files are tried first, and then its tables.

    `tags` and `runs` hold names or patterns.
    """

    def __init__(
        self, found: Sources, tags: Sequence[str], runs: Sequence[str], options: TableOptions
    ) -> None:
        self._found = found
        self._tag_patterns = tags
        self._run_patterns = runs
        self._options = options
        self._events: Dict[str, ByTag] = {}
        self._tables: Dict[Tuple[str, ...], TableScalars] = {}
        self._hparams: Dict[str, Hparams] = {}
        self._runs: Set[str] = set()
        self._tags: Set[str] = set()
        self._warn_once = WarnOnce()

    def read(self) -> Dict[str, List[Curve]]:
        """The curves of each tag, in the order in which the tags were asked for."""
        self._read_events()
        tags = [tag for pattern in self._tag_patterns for tag in self._tags_like(pattern)]
        return {tag: self._curves(tag) for tag in dict.fromkeys(tags)}

    def _read_events(self) -> None:
        earlier = [name for name in self._found.runs if was_set_aside(name)]
        if earlier:
            warn(f"the logger's earlier runs are left out: {listing(earlier)}")
        runs = {name: run for name, run in self._found.runs.items() if name not in earlier}
        self._runs.update(runs)
        chosen = {name: run for name, run in runs.items() if matches(name, self._run_patterns)}
        hparam_records = {}
        for name, data in read_many(chosen, self._is_wanted, ReadWatcher(), include_purged=False):
            hparam_records[name] = data.hparams
            self._events[name] = data.scalars
        self._hparams.update(recorded(runs, hparam_records))

    def _is_wanted(self, tag: str) -> bool:
        self._tags.add(tag)
        return tag == self._options.step_key or matches(tag, self._tag_patterns)

    def _tags_like(self, pattern: str) -> List[str]:
        """The tags that a pattern stands for. A tag like `q[0]` stands only for itself."""
        by_run = self._runs_with(lambda tag: matches(tag, [pattern]))
        tags = {tag for by_tag in by_run.values() for tag in by_tag if matches(tag, [pattern])}
        if not any(matches(name, self._run_patterns) for name in self._runs):
            raise ValueError(f"no run matches; there are {listing(sorted(self._runs))}")
        if not tags:
            known = [tag for tag in self._tags if not tag.startswith("_hparams_/")]
            raise ValueError(f"no run has the scalar {pattern!r}; {near(pattern, known)}")
        return [pattern] if pattern in tags else sorted(tags)

    def _runs_with(self, is_sought: Callable[[str], bool]) -> Dict[str, ByTag]:
        """The chosen runs that have such a tag: in their events, or else in a table."""
        runs = {name: tags for name, tags in self._events.items() if any(map(is_sought, tags))}
        counting = self._found.tables_apart_from(runs) if self._found.tables else {}
        for name, tables in counting.items():
            if name in self._found.named or matches(name, self._run_patterns):
                for files in tables:
                    table = self._table(name, files)
                    for run, tags in table.scalars.items():
                        if any(map(is_sought, tags)):
                            runs.setdefault(prefixed(name, run), tags)
                            if table.hint:
                                self._warn_once(table.hint, "steps")
                    if name in runs:
                        break
        return {name: tags for name, tags in runs.items() if matches(name, self._run_patterns)}

    def _table(self, name: str, files: List[str]) -> TableScalars:
        if tuple(files) not in self._tables:
            table = read_columns(files, self._is_wanted, self._options)
            self._tables[tuple(files)] = table
            self._runs.update(prefixed(name, run) for run in table.scalars)
            if "." in table.scalars and self._is_alone_in_folder(name):
                self._hparams.update(recorded({name: run_in(self._found.folders[name])}))
            for run, hparams in table.hparams.items():
                self._hparams.setdefault(prefixed(name, run), hparams)
        return self._tables[tuple(files)]

    def _is_alone_in_folder(self, name: str) -> bool:
        """Whether the settings in a table's folder are its own, and no event files have them."""
        folders = self._found.folders
        beside = (other for other in self._found.named if folders[other] == folders[name])
        return name not in self._found.runs and all(other == name for other in beside)

    def _curves(self, tag: str) -> List[Curve]:
        by_run = self._runs_with(tag.__eq__)
        points = {name: self._at_steps(name, by_tag, tag) for name, by_tag in by_run.items()}
        self._warn_of_runs_without(tag, set(points))
        owners = Owners(self._hparams)
        return [
            Curve(name, self._path(name), points[name], owners.hparams(name), _part(name, owners))
            for name in points
            if not self._repeats_parent(name, points, owners)
        ]

    def _at_steps(self, name: str, by_tag: ByTag, tag: str) -> Scalars:
        """The tag's points. With a `step_key`, that scalar's values replace the events' steps."""
        points = by_tag[tag]
        step_key = self._options.step_key
        if step_key is None or by_tag is not self._events.get(name):
            return points
        if step_key not in by_tag:
            folder = self._found.folders[name]
            raise ValueError(f"{folder} has no scalar {step_key!r} to take for steps")
        steps, values, _ = by_tag[step_key]
        order = np.argsort(steps, kind="mergesort")
        new_steps = np.interp(points.steps, steps[order], values[order])
        return points._replace(steps=np.rint(new_steps).astype(np.int64))

    def _path(self, name: str) -> str:
        """torch names a folder by the time, the host and a comment. Its files name the host too."""
        time = _TIME_BEFORE_HOST.search(name)
        if time is None or name not in self._found.runs:
            return name
        # The host may have dots of its own, and more follows it in the file's name.
        pieces = self._found.runs[name].names[0].split(".")[4:]
        hosts = (".".join(pieces[:count]) for count in range(len(pieces), 0, -1))
        host = next((host for host in hosts if name.startswith(host, time.end())), "")
        return name[: time.end()] + name[time.end() + len(host) :]

    def _repeats_parent(self, name: str, points: Dict[str, Scalars], owners: Owners) -> bool:
        """Whether it only repeats its parent's last value, as torch's `add_hparams` does."""
        if len(points[name].steps) > 1 or name not in self._hparams:
            return False
        parent = next(ancestors(name), None)
        if parent not in points:
            return False
        has_default_name = re.fullmatch(r"\d{10}\.\d+", posixpath.basename(name)) is not None
        return has_default_name or owners.hparams(parent) == self._hparams[name]

    def _warn_of_runs_without(self, tag: str, having: Set[str]) -> None:
        """Warn of runs that lack the tag, unless a parent, a sub-run or a Keras twin has it."""
        above = {folder for name in having for folder in ancestors(name)}
        lacking = [
            name
            for name in sorted(self._runs - above - having)
            if matches(name, self._run_patterns) and having.isdisjoint(_relatives(name))
        ]
        if lacking:
            warn(f"these runs have no {tag!r}, and are left out: {listing(lacking)}")


def _part(name: str, owners: Owners) -> str:
    owner = owners.owner(name)
    if owner and owner != name and owner in ancestors(name):
        return posixpath.relpath(name, owner)
    last = posixpath.basename(name)
    return last if last in KERAS_FOLDERS else ""


def _relatives(name: str) -> List[str]:
    """The folders above a run, and the other half of a run of Keras."""
    folder, _, last = name.rpartition("/")
    twins = KERAS_FOLDERS if last in KERAS_FOLDERS else ()
    return [*ancestors(name), *(prefixed(folder, twin) for twin in twins)]
