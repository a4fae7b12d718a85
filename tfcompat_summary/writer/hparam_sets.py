"""Where hyperparameters go. TensorBoard shows one set for a run, so others need sub-runs.

The first set goes into the run itself, and the next nine into numbered sub-runs. Any later set
goes into a sub-run that is named after its digest, so no search and no lock is needed to find it.
"""

import os
import time
from typing import Any, Optional

from ..backends import names
from ..encoders import hparams, row, scalar
from ..encoders.value import Value, summary_field
from ..system import folders, locks, paths
from ..values import to_step
from ..wire import event
from ..wire.records import frame
from ..wire.run_folder import HPARAMS_ECHO
from . import earlier
from .run_writer import RunWriter
from .sub_runs import ITSELF, SubRuns

_PLACES_IN_TURN = (ITSELF, *(f"hparams-{number}" for number in range(2, 11)))


def write_hparams(
    run: RunWriter, sub_runs: SubRuns, config: Any, metrics: Any, name: Any, step: Any
) -> None:
    """Write a set and its metrics into the sub-run `name`, or else where there is room."""
    trial = _Trial(run, sub_runs, hparams.flatten(config))
    values = [scalar.encode(tag, x, run.warn) for tag, x in row.flatten(metrics or {}).items()]
    step = run.default_step if step is None else to_step(hparams.TAG, step, run.warn)
    if run.options is None:
        return
    with run.lock():
        place = trial.start_at(_relative(run.logdir, name)) if name else trial.start_anywhere()
        if place != ITSELF and not (values or name):
            run.warn(
                f"{run.logdir} already holds other hyperparameters, under which TensorBoard "
                f"shows all its scalars; these go to {place}. Give each trial its own folder"
            )
        sub_runs.get(run, place).write_values(values, step, run.default_time)
        if place == ITSELF and values:
            # With --logdir at the run itself, TensorBoard finds its metrics only if a sub-run
            # with hyperparameters has the same tags. That one is kept out of the table.
            echo = sub_runs.get(run, trial.start_at(HPARAMS_ECHO))
            echo.write_values([hparams.UNLISTED], step=0, wall_time=None)
            echo.write_values(values, step, run.default_time)


def _relative(logdir: str, name: paths.PathLike) -> str:
    """The sub-run's name below `logdir`. The caller may have given its whole path."""
    text = os.fsdecode(name)
    inside = paths.join(logdir, "")
    if text in (logdir, inside, "./"):
        return ITSELF
    return text[len(inside) :] if text.startswith(inside) else text


class _Trial:
    """Finds a place for one set of hyperparameters, the run or a sub-run, and writes it there."""

    def __init__(self, run: RunWriter, sub_runs: SubRuns, flat: hparams.Flat) -> None:
        self._run = run
        self._sub_runs = sub_runs
        self._known = sub_runs.hparam_sets
        self._identity = hparams.identity(flat)
        self._start = hparams.encode(flat)

    def start_anywhere(self) -> str:
        """Write the set into the first place that already holds it or is free, and return that."""
        for place in _PLACES_IN_TURN:
            if self._known.get(place) == self._identity:
                return self.start_at(place)
        if not all(place in self._known for place in _PLACES_IN_TURN):
            with locks.exclusive(self._run.logdir) as is_locked:
                # Without a lock, only the writer that opened the run can take a free place safely.
                may_take_free = is_locked or not self._run.is_copy()
                for place in _PLACES_IN_TURN:
                    holder = self._holder_of(place)
                    if holder == self._identity or (holder is None and may_take_free):
                        self.start_at(place)
                        if is_locked:
                            self._sub_runs.get(self._run, place).flush()
                        return place
        import hashlib

        place = f"hparams-{hashlib.sha256(self._identity.encode()).hexdigest()[:16]}"
        self._sub_runs.get(self._run, place).write_values([self._start], step=None, wall_time=None)
        return place

    def start_at(self, place: str) -> str:
        holder = self._holder_of(place)
        target = self._sub_runs.get(self._run, place)
        if holder is None and self._purges_all() and self._stored_at(place) is not None:
            _write_before_all(target, self._start)
        elif holder not in (None, self._identity):
            self._run.warn(
                f"{target.logdir} already holds other hyperparameters, and TensorBoard goes on "
                "showing those. Give each trial its own name, or start afresh with purge_step=0"
            )
        target.write_values([self._start], step=None, wall_time=None)
        self._known.setdefault(place, self._identity)
        return place

    def _holder_of(self, place: str) -> Optional[str]:
        """The identity of the set in a place, or None. A place keeps its set, so this is cached."""
        if place not in self._known:
            stored = self._stored_at(place, self._run.writer_id if self._purges_all() else "")
            if stored is not None:
                self._known[place] = hparams.identity(stored)
        return self._known.get(place)

    def _stored_at(self, place: str, writer_id: str = "") -> Optional[hparams.Flat]:
        self._run.publish()
        stored = earlier.first_value(self._sub_runs.path(self._run, place), hparams.TAG, writer_id)
        return stored if isinstance(stored, dict) else None

    def _purges_all(self) -> bool:
        purge_step = self._run.options and self._run.options.purge_step
        return purge_step is not None and purge_step <= 0


def _write_before_all(run: RunWriter, start: Value) -> None:
    """Write the set into a file that sorts first, as TensorBoard keeps even a purged first set."""
    events = event.file_version(time.time()), event.encode(time.time(), 0, summary_field([start]))
    folders.at(run.logdir).write(
        names.name_that_sorts_first(run.writer_id), b"".join(map(frame, events))
    )
