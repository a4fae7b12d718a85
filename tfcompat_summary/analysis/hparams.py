"""The hyperparameters of runs."""

import contextlib
from typing import Any, Dict, Iterator, List, Mapping, Optional

from ..encoders.hparams import TAG
from ..reader.events import values_of
from ..reader.kinds import decode
from ..reader.runs import Run, all_runs
from ..reader.selection import ancestors
from ..system.paths import PathLike
from ..wire import proto
from ..wire.fields import Event, Summary, Value

Hparams = Dict[str, Any]


def read_hparams(path: PathLike) -> Dict[str, Hparams]:
    """The hyperparameters of each run at or below `path` that has any, by the run's name.

    Whole numbers come back as ints. If a run was started again with other values, the last count.
    """
    return recorded(all_runs(path))


def recorded(
    runs: Mapping[str, Run], known_records: Optional[Mapping[str, Optional[List[bytes]]]] = None
) -> Dict[str, Hparams]:
    """Each run's hyperparameters. A run whose records are in `known_records` is not searched."""
    by_run = {}
    for name, run in runs.items():
        records = (known_records or {}).get(name)
        for hparams in values_of(run, TAG) if records is None else _decoded(records):
            # Lightning writes an empty set when it has no hyperparameters.
            if isinstance(hparams, dict) and hparams:
                by_run[name] = {key: _exact(value) for key, value in hparams.items()}
    return by_run


def _decoded(records: List[bytes]) -> Iterator[Any]:
    for record in records:
        with contextlib.suppress(proto.DecodeError):
            for value in proto.ParsedMessage(record).child(Event.SUMMARY).children(Summary.VALUE):
                if value.text(Value.TAG) == TAG:
                    yield from decode("hparams", value)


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
    return str(_exact(value))


def label(hparams: Hparams) -> str:
    return ", ".join(f"{key}={show(value)}" for key, value in hparams.items())
