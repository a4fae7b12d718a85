"""Where hyperparameters go. TensorBoard shows one set for a run, so others need sub-runs."""

import re
from typing import Any, Dict, Optional

from ..summaries import hparams, row, scalar
from ..system import folders, paths
from ..values import to_step
from .run_writer import RunWriter
from .sub_runs import SubRuns

_ByPlace = Dict[Optional[str], Any]  # The key is a sub-run's name, or None for the run itself.


class HparamSets:
    def __init__(self, sub_runs: SubRuns) -> None:
        self._sub_runs = sub_runs
        self._sets: Optional[_ByPlace] = None

    def write(self, run: RunWriter, config: Any, metrics: Any, name: Any, step: Any) -> None:
        """Write a set and its metrics into the sub-run `name`, or else where there is room."""
        flat = hparams.flatten(config)
        values = [scalar.encode(tag, x, run.warn) for tag, x in row.flatten(metrics or {}).items()]
        step = run.default_step if step is None else to_step(hparams.TAG, step, run.warn)
        with run.lock():
            place = paths.below(run.logdir, name) if name else self._place_for(run, flat)
            if place is not None and not (values or name):
                run.warn(
                    f"{run.logdir} already holds other hyperparameters, under which TensorBoard "
                    f"shows all its scalars; these go to {place}. Give each trial its own folder"
                )
            target = run if place is None else self._sub_runs.get(run, place)
            target.write_values([hparams.encode(flat)], None, None)
            target.write_values(values, step, run.default_time)

    def _place_for(self, run: RunWriter, flat: hparams.Flat) -> Optional[str]:
        """The first place that holds this very set, or no set yet."""
        if run.options is None:
            return None
        if self._sets is None:
            self._sets = _sets_on_disk(run.logdir)
        places = (None, *(f"hparams-{number}" for number in range(2, len(self._sets) + 3)))
        return next(place for place in places if self._sets.setdefault(place, flat) == flat)


def _sets_on_disk(logdir: str) -> _ByPlace:
    """The sets that earlier writers have left in the run, and in its numbered sub-runs."""
    from ..reader import events, runs

    numbered = [name for name in folders.at(logdir).names() if re.fullmatch(r"hparams-\d+", name)]
    sets: _ByPlace = {}
    for place in (None, *numbered):
        run = runs.run_in(paths.join(logdir, place) if place else logdir)
        sets[place] = events.first_value(run, hparams.TAG)
    return {place: stored for place, stored in sets.items() if stored is not None}
