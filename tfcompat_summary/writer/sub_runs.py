"""Runs in folders below a writer's own, of which only a few have their file open."""

import os
from typing import Any, Dict, List, Mapping, Optional

from ..summaries import scalar
from ..system import paths
from ..values import check_tag, to_float, to_step, to_wall_time
from .run_writer import Options, RunWriter

_MAX_OPEN = 32


class SubRuns:
    def __init__(self) -> None:
        self._writers: Dict[str, RunWriter] = {}
        self._open: Dict[str, RunWriter] = {}  # The most recently used one comes last.
        self._first_pid: Optional[int] = None
        self.hparam_sets: Dict[Optional[str], Any] = {}  # None stands for the run itself.

    def writers(self) -> List[RunWriter]:
        return list(self._writers.values())

    def get(self, parent: RunWriter, name: str) -> RunWriter:
        """The writer for the folder `name`, which may hold any text. Hold the parent's lock."""
        if parent.options is None:
            return parent
        parent.allow_empty()
        relative = "/".join(map(paths.safe_name, name.split("/")))
        if relative not in self._writers:
            path = paths.resolve(paths.join(parent.logdir, relative))
            self._writers[relative] = self._make(path, parent.options)
        self._open.pop(relative, None)
        writer = self._open[relative] = self._writers[relative]
        if len(self._open) > _MAX_OPEN:
            self._open.pop(next(iter(self._open))).suspend()
        return writer

    def _make(self, path: str, options: Options) -> RunWriter:
        if not paths.is_remote(path):  # Only our own back end can close a file and go on with it.
            options = options._replace(backend="python")
        self._first_pid = self._first_pid or os.getpid()
        # A child process would purge what its parent has written since the restart.
        if self._first_pid != os.getpid():
            options = options._replace(purge_step=None)
        writer = RunWriter(self, path, options)
        writer.open()
        return writer

    def __getstate__(self) -> Any:
        snapshots = {name: writer.snapshot() for name, writer in list(self._writers.items())}
        return self._first_pid, self.hparam_sets, snapshots

    def __setstate__(self, state: Any) -> None:
        self._first_pid, self.hparam_sets, snapshots = state
        self._writers = {name: RunWriter(self, *saved) for name, saved in snapshots.items()}
        self._open = {}

    def write_scalars(
        self, parent: RunWriter, tag: str, curves: Mapping[Any, Any], step: Any, wall_time: Any
    ) -> None:
        """Write each curve's number under `tag`, in the sub-run `<tag>_<key>`."""
        prefix = check_tag(tag).replace("/", "_")
        # Everything is checked first, so that a bad value leaves no half-written group.
        numbers = {key: to_float(f"{tag}/{key}", value) for key, value in curves.items()}
        step = parent.default_step if step is None else to_step(tag, step, parent.warn)
        seconds = to_wall_time(tag, parent.default_time if wall_time is None else wall_time)
        with parent.lock():
            for key, number in numbers.items():
                value = scalar.encode(tag, number, parent.warn)
                self.get(parent, f"{prefix}_{key}").write_values([value], step, seconds)

    def export_scalars(self, path: paths.PathLike) -> None:
        """Save the sub-runs' scalars as JSON, in tensorboardX's layout."""
        import json

        from ..reader.events import read_events

        curves = {}
        for run in self.writers():
            scalars = (event for event in read_events(run.logdir) if event.kind == "scalar")
            curves[run.logdir] = [[point.wall_time, point.step, point.value] for point in scalars]
        with open(paths.resolve(path), "w") as file:
            json.dump(curves, file)
