"""The hyperparameters of runs."""

import re
from typing import Any, Dict, Iterator, List, Mapping, Optional

from ..encoders.hparams import TAG
from ..reader.events import values_in, values_of
from ..reader.runs import Run, run_in
from ..reader.selection import ancestors
from ..reader.sources import find
from ..system.paths import PathLike
from ..tables.rows import joined, leaves
from .trainer_files import saved_settings
from .trainer_texts import logged_settings

Hparams = Dict[str, Any]

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")  # It is in an object's text, and new in each process.


def read_hparams(path: PathLike) -> Dict[str, Hparams]:
    """The hyperparameters of each run at or below `path` that has any, by the run's name.

    They come from the HParams records, and from the files and texts in which trainers keep them.
    Whole numbers come back as ints. If a run was started again with other values, the last count.
    """
    found = find([path])
    tables = found.tables_apart_from(found.runs)
    return recorded({**{name: run_in(found.folders[name]) for name in tables}, **found.runs})


def recorded(
    runs: Mapping[str, Run], known_records: Optional[Mapping[str, Optional[List[bytes]]]] = None
) -> Dict[str, Hparams]:
    """Each run's hyperparameters. A run whose records are in `known_records` is not searched.

    A table's folder is a run without event files.
    """
    by_run = {}
    for name, run in runs.items():
        logged = _last_set(run, (known_records or {}).get(name))
        saved = saved_settings(run, has_logged_hparams=bool(logged))
        hparams = {**_flat(saved), **(logged or _flat(logged_settings(run)))}
        if hparams:
            by_run[name] = {key: _exact(value) for key, value in hparams.items()}
    return by_run


def _last_set(run: Run, records: Optional[List[bytes]]) -> Hparams:
    if records is None:
        last_first: Iterator[Any] = reversed(list(values_of(run, TAG)))
    else:
        last_first = (
            each for record in records[::-1] for each in values_in(record, TAG, "hparams")
        )
    # Lightning writes an empty set when it has no hyperparameters.
    return next((each for each in last_first if isinstance(each, dict) and each), {})


def _flat(settings: Mapping[str, Any]) -> Hparams:
    """Nested settings under keys like `net/width`. What is not a number becomes text."""
    return {
        show(joined(keys)): value if isinstance(value, (int, float)) else show(str(value))
        for keys, value in leaves(settings)
    }


def _exact(value: Any) -> Any:
    """A whole number as an int, because the file holds every number as a float."""
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) <= 2**53
    return int(value) if is_whole else value


class Owners:
    """Finds the run whose hyperparameters apply to another."""

    def __init__(self, by_run: Dict[str, Hparams]) -> None:
        self._by_run = by_run
        self._sub_runs: Dict[str, List[str]] = {}
        for name in by_run.keys() - {"."}:
            self._sub_runs.setdefault(next(ancestors(name)), []).append(name)

    def owner(self, name: str) -> Optional[str]:
        """The run with this one's hyperparameters: itself, a sub-run (torch's way) or a parent."""
        if name in self._by_run:
            return name
        below = self._sub_runs.get(name, [])
        if below and all(self._by_run[other] == self._by_run[below[0]] for other in below):
            return min(below)
        return next((above for above in ancestors(name) if above in self._by_run), None)

    def hparams(self, name: str) -> Hparams:
        owner = self.owner(name)
        return {} if owner is None else self._by_run[owner]


def differing(sets: List[Hparams]) -> List[str]:
    """The keys whose values are not the same in all sets."""
    keys = sorted({key for hparams in sets for key in hparams})
    return [key for key in keys if len({show(hparams.get(key)) for hparams in sets}) > 1]


def show(value: Any) -> str:
    return _ADDRESS.sub("", value) if isinstance(value, str) else str(_exact(value))


def label(hparams: Hparams) -> str:
    return ", ".join(f"{key}={show(value)}" for key, value in hparams.items())
