"""The runs in folders below a writer's own. Only the most recently used keep their file open."""

from typing import Any, Dict, List, Mapping

from ..encoders import scalar
from ..system import folders, paths
from ..values import check_tag, to_float, to_step, to_wall_time
from ..wire.run_folder import HPARAMS_ECHO
from .run_writer import RunWriter
from .tags import TagRegistry

ITSELF = "."  # As the name of a sub-run, this means the parent run.

_MAX_OPEN = 32


class SubRuns:
    def __init__(self) -> None:
        self.hparam_sets: Dict[str, str] = {}  # For each sub-run, the identity of its set.
        self._tags: Dict[str, TagRegistry] = {}
        self._writers: Dict[str, RunWriter] = {}
        self._open: Dict[str, RunWriter] = {}  # The most recently used one comes last.

    def writers(self) -> List[RunWriter]:
        return list(self._writers.values())

    @staticmethod
    def path(parent: RunWriter, name: str) -> str:
        """The folder of the sub-run `name`, which may hold any text."""
        if name == ITSELF:
            return parent.logdir
        relative = "/".join(map(paths.safe_name, name.split("/")))
        return paths.resolve(paths.join(parent.logdir, relative))

    def get(self, parent: RunWriter, name: str) -> RunWriter:
        """The writer of the sub-run `name`. The caller holds the parent's lock."""
        if parent.options is None or name == ITSELF:
            return parent
        parent.allow_empty()
        writer = self._writers.get(name)
        if writer is None:
            writer = parent.sub_run(self, self.path(parent, name), self._tags.get(name))
            self._writers[name] = writer
            self._tags[name] = writer.tags
        if not paths.is_remote(writer.logdir):  # A remote file is never open.
            self._open.pop(name, None)
            self._open[name] = writer
            if len(self._open) > _MAX_OPEN:
                self._open.pop(next(iter(self._open))).suspend()
        return writer

    def state(self) -> Dict[str, Any]:
        """A snapshot in plain values, safe to take while other threads write."""
        tags = {name: registry.state() for name, registry in list(self._tags.items())}
        return {"hparam_sets": self.hparam_sets.copy(), "tags": tags}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "SubRuns":
        sub_runs = cls()
        sub_runs.hparam_sets.update(state["hparam_sets"])
        sub_runs._tags = {name: TagRegistry.from_state(x) for name, x in state["tags"].items()}
        return sub_runs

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

    def export_scalars(self, parent: RunWriter, path: paths.PathLike) -> None:
        """Save the sub-runs' scalars as JSON, in tensorboardX's layout."""
        import json

        from ..reader.events import read_events

        curves = {}
        for name in list(self._tags):
            folder = self.path(parent, name)
            if name != HPARAMS_ECHO:
                scalars = (event for event in read_events(folder) if event.kind == "scalar")
                curves[folder] = [[point.wall_time, point.step, point.value] for point in scalars]
        with folders.saving(path) as file:
            file.write(json.dumps(curves).encode())
