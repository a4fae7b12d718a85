"""The calls that describe an experiment, and those that write into sub-runs."""

import os
import re
from typing import Any, Dict, Mapping, Optional, Sequence

from ..summaries import config as configs
from ..summaries import config_tables, custom_scalars, hparams, row, scalar, text
from ..system import folders, paths
from ..values import check_tag, to_float, to_step, to_wall_time
from .base import BaseWriter
from .sub_runs import SubRuns


class ExperimentCalls(BaseWriter):
    _sub_runs: Optional[SubRuns] = None
    _hparams: Optional[Dict[Optional[str], Any]] = None  # the set that each sub-run holds
    _charts: Optional[custom_scalars.Charts] = None

    def _sub_run(self, name: str) -> BaseWriter:
        """Call with the lock held."""
        if self._outlet.destination is None:
            return self
        if self._sub_runs is None:
            self._sub_runs = SubRuns(self.logdir, **self._inherited_options)
        self._allow_empty()
        return self._sub_runs.get(name)

    def _sub_run_step(self, tag: str, step: Any) -> Optional[int]:
        """None leaves the counting to the sub-run."""
        return self._default_step if step is None else to_step(tag, step, self._warn)

    def flush(self) -> None:
        super().flush()
        for writer in list(self._sub_runs.writers.values()) if self._sub_runs else ():
            writer.flush()

    def close(self) -> None:
        super().close()
        for writer in list(self._sub_runs.writers.values()) if self._sub_runs else ():
            writer.close()

    def add_scalars(
        self,
        main_tag: str,
        tag_scalar_dict: Mapping[Any, Any],
        global_step: Any = None,
        walltime: Optional[float] = None,
    ) -> None:
        """Write several curves into one chart, each in a sub-run `<main_tag>_<key>`."""
        prefix = check_tag(main_tag).replace("/", "_")
        # All is checked first, so that a bad value leaves no half-written group.
        numbers = {key: to_float(f"{main_tag}/{key}", x) for key, x in tag_scalar_dict.items()}
        step = self._sub_run_step(main_tag, global_step)
        seconds = to_wall_time(main_tag, self._default_time if walltime is None else walltime)
        with self._outlet.lock():
            for key, number in numbers.items():
                value = scalar.encode(main_tag, number, self._warn)
                self._sub_run(f"{prefix}_{key}")._write_values([value], step, seconds)

    def export_scalars_to_json(self, path: paths.PathLike) -> None:
        """Save what `add_scalars` has written, as {folder: [[wall time, step, value], ...]}."""
        import json

        from ..reader.events import read_events

        if self._outlet.destination is None:  # such as every rank but the chief
            return
        self.flush()
        writers = self._sub_runs.writers.values() if self._sub_runs else ()
        found = {
            each.logdir: [
                [e.wall_time, e.step, e.value]
                for e in read_events(each.logdir)
                if e.kind == "scalar"
            ]
            for each in writers
        }
        with open(paths.resolve(path), "w") as file:
            json.dump(found, file)

    def add_hparams(
        self,
        hparam_dict: Any,
        metric_dict: Optional[Mapping[str, Any]] = None,
        hparam_domain_discrete: Any = None,
        run_name: Optional[str] = None,
        global_step: Any = None,
        name: Optional[str] = None,
    ) -> None:
        """Write the run's hyperparameters, from anything that `add_config` takes.

        Every scalar of the run is a metric, so `metric_dict` is optional. A run holds one
        set: a different second one, or one with a `run_name`, goes into a sub-run.
        """
        if isinstance(hparam_domain_discrete, str):  # tensorboardX has the name in this position.
            name, hparam_domain_discrete = hparam_domain_discrete, None
        if run_name is not None and not isinstance(run_name, (str, os.PathLike)):
            global_step, run_name = run_name, None  # and the step in this one
        flat = hparams.flatten(hparam_dict)
        metrics = [
            scalar.encode(k, x, self._warn) for k, x in row.flatten(metric_dict or {}).items()
        ]
        step = self._sub_run_step(hparams.TAG, global_step)

        with self._outlet.lock():
            place = self._place_for(flat, run_name or name)
            if place is not None and not (metrics or run_name or name):
                self._warn(
                    f"{self.logdir} already holds other hyperparameters, under which TensorBoard "
                    f"shows all its scalars; these go to {place}. Give each trial its own folder"
                )
            writer = self if place is None else self._sub_run(place)
            writer._write_values([hparams.encode(flat)], None, None)
            if metrics:
                writer._write_values(metrics, step, self._default_time)

    def _place_for(self, flat: hparams.Flat, wanted: Any) -> Optional[str]:
        """The sub-run for a set of hyperparameters; None for the run itself."""
        if wanted:
            return paths.below(self.logdir, wanted)
        if self._outlet.destination is None:
            return None
        if self._hparams is None:
            self._hparams = _hparams_on_disk(self.logdir)
        places = (None, *(f"hparams-{number}" for number in range(2, len(self._hparams) + 3)))
        return next(place for place in places if self._hparams.setdefault(place, flat) == flat)

    def add_config(
        self,
        config: Any,
        tag: str = "config",
        global_step: Any = None,
        walltime: Optional[float] = None,
    ) -> None:
        """Write a mapping, dataclass, argparse namespace or absl's FLAGS as tables of text."""
        tables = config_tables.render(configs.to_tree(tag, config))
        self._write_values([text.encode(tag, tables)], global_step, walltime)

    def add_custom_scalars(self, layout: Mapping[str, Mapping[str, Any]]) -> None:
        """Add charts, as {category: {title: ["Multiline", patterns] or ["Margin", three tags]}}."""
        with self._outlet.lock():
            charts = custom_scalars.merge(self._charts or {}, layout)
            self._write_values([custom_scalars.encode(charts)], None, None)
            self._charts = charts

    def add_custom_scalars_multilinechart(
        self, tags: Sequence[str], category: str = "default", title: str = "untitled"
    ) -> None:
        """Add one chart with a line for each scalar that matches a regular expression."""
        self.add_custom_scalars({category: {title: ["Multiline", tags]}})

    def add_custom_scalars_marginchart(
        self, tags: Sequence[str], category: str = "default", title: str = "untitled"
    ) -> None:
        """Add one chart of a value between its lower and upper bound: three tags."""
        self.add_custom_scalars({category: {title: ["Margin", tags]}})


def _hparams_on_disk(logdir: str) -> Dict[Optional[str], Any]:
    """The sets that earlier writers have left in the run, and in its numbered sub-runs."""
    from ..reader import events, runs

    found = {}
    for place in (
        None,
        *(n for n in folders.at(logdir).names() if re.fullmatch(r"hparams-\d+", n)),
    ):
        held = events.first_value(
            runs.run_in(paths.join(logdir, place) if place else logdir), hparams.TAG
        )
        if held is not None:
            found[place] = held
    return found
