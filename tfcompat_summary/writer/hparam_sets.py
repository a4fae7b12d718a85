"""Where hyperparameters go. TensorBoard shows one set for a run, so others need sub-runs."""

import os
import re
from typing import Any, Dict, Optional

from ..summaries import hparams, row, scalar
from ..system import folders, paths
from ..values import to_step
from .run_writer import RunWriter
from .sub_runs import SubRuns


def write_hparams(
    run: RunWriter, sub_runs: SubRuns, config: Any, metrics: Any, name: Any, step: Any
) -> None:
    """Write a set and its metrics into the sub-run `name`, or else where there is room."""
    flat = hparams.flatten(config)
    values = [scalar.encode(tag, x, run.warn) for tag, x in row.flatten(metrics or {}).items()]
    step = run.default_step if step is None else to_step(hparams.TAG, step, run.warn)
    with run.lock():
        inside = re.escape(paths.join(run.logdir, ""))  # The name may be a whole path.
        place = re.sub(f"^{inside}", "", os.fsdecode(name)) if name else None
        if not name and run.options is not None:
            sets = sub_runs.hparam_sets = sub_runs.hparam_sets or _sets_on_disk(run.logdir)
            places = (None, *(f"hparams-{number}" for number in range(2, len(sets) + 3)))
            place = next(place for place in places if sets.setdefault(place, flat) == flat)
        if place is not None and not (values or name):
            run.warn(
                f"{run.logdir} already holds other hyperparameters, under which TensorBoard "
                f"shows all its scalars; these go to {place}. Give each trial its own folder"
            )
        target = run if place is None else sub_runs.get(run, place)
        target.write_values([hparams.encode(flat)], None, None)
        target.write_values(values, step, run.default_time)


def _sets_on_disk(logdir: str) -> Dict[Optional[str], Any]:
    """The sets that earlier writers have left in the run, and in its numbered sub-runs."""
    from ..reader import events, runs

    numbered = [name for name in folders.at(logdir).names() if re.fullmatch(r"hparams-\d+", name)]
    sets = {}
    for place in (None, *numbered):
        run = runs.run_in(paths.join(logdir, place) if place else logdir)
        sets[place] = events.first_value(run, hparams.TAG)
    return {place: stored for place, stored in sets.items() if stored is not None}
