"""Acme's rows, under Acme's tags, in TensorBoard."""

import re
import sys
from typing import Any, Dict, Mapping, Optional, TypeVar

from ...backends.base import BackendName
from ...environment.quirks import not_converted
from ...errors import WarnOnce, warn
from ...graphs.symbolic import must_defer
from ...pickles import pickled_as, released, without
from ...system import paths
from ...system.processes import ProcessLock
from ...tables import rows
from ...values import to_step
from ...writer import SummaryWriter, run_writer_of

_Self = TypeVar("_Self", bound="TFSummaryLogger")

_USUAL_LABEL = r"(?i)(actor|learner|evaluator|(environment|train|eval)_loop)([_-]?\d+)?"
_SURE_PATH = r"[/\\~]|\.\.?([/\\]|$)|[A-Za-z]:[/\\]|[\w+.-]+://"
_USUAL_FOLDER = r"(logs?|logdir|runs?|results|tb|tensorboard|tmp)([/\\]|$)"

_step_lock = ProcessLock()  # A graph runs its ops in several threads.


@pickled_as("integrations.acme")
class TFSummaryLogger:
    """Writes each row to TensorBoard, with tags like `<label>/EpisodeReturn`.

    A row that lacks its `steps_key` takes the next step.

    Args:
        logdir: The folder or URL of the run.
        label: The first part of each tag.
        steps_key: The key that holds each row's step; without one, rows count from 0.
        backend: As for SummaryWriter.
    """

    def __init__(
        self,
        logdir: paths.PathLike,
        label: str = "Logs",
        steps_key: Optional[str] = None,
        *,
        backend: BackendName = "auto",
    ) -> None:
        _register_with_acme()
        # Acme's other loggers take the label first.
        if _likeness_to_a_folder(label) > _likeness_to_a_folder(logdir):
            warn(
                f"logdir={logdir!r} and label={label!r} look swapped: the folder comes first, "
                f"so events go to {paths.resolve(logdir)}"
            )
        self.label = label
        self.summary = SummaryWriter(logdir, backend=backend)
        self._steps_key = steps_key
        self._next_step = 0
        self._renamed: Dict[rows.KeyPath, str] = {}
        self._tags: Dict[str, str] = {}
        self._warn = WarnOnce()

    @not_converted
    def write(self, values: Mapping[str, Any]) -> Any:
        """Write numbers as scalars, vectors as histograms and the rest as text; None is left out.

        In a `tf.function`, or given the tensors of a graph, this returns an op, as
        `SummaryWriter.log` does. Each run of the op writes a row and takes a step.
        """
        flat = self._flatten(values)
        if not must_defer(flat, step=0):
            return self._write(flat)
        name = f"{self.label}/{next(iter(flat), '')}"
        return run_writer_of(self.summary).defer(name, self._write, flat)

    def close(self) -> None:
        """Release the event file."""
        self.summary.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def __getstate__(self) -> Dict[str, Any]:
        return without(vars(self), "_warn")

    def __setstate__(self, state: Dict[str, Any]) -> None:
        _register_with_acme()
        vars(self).update(released.acme_logger(state), _warn=WarnOnce())

    def _flatten(self, row: Mapping[Any, Any]) -> Dict[str, Any]:
        """Join nested keys as in `eval/acc`, and rename duplicates. A nested None is dropped."""
        flat: Dict[str, Any] = {}
        for path, value in rows.leaves(row):
            usual = self._renamed.get(path) or _joined(path)
            name = rows.unique_key(usual, flat)
            if name != usual:
                warn(f"a row holds {usual!r} twice, so the second becomes {name!r}")
                self._renamed[path] = name
            flat[name] = "{...}" if isinstance(value, Mapping) else value
        return {**{_joined((key,)): None for key in row if row[key] is None}, **flat}

    def _write(self, flat: Mapping[str, Any]) -> None:
        """Write a flat row whose values are all known."""
        present = {key: value for key, value in flat.items() if value is not None}
        with _step_lock():
            step = self._take_step(present)
            row = {self._tag(key): value for key, value in present.items()}
        try:
            self.summary.log(row, step)
        except (TypeError, ValueError):  # Write the other values even if one is bad.
            for tag, value in row.items():
                self._write_one(tag, value, step)

    def _write_one(self, tag: str, value: Any, step: int) -> None:
        try:
            self.summary.log({tag: value}, step)
        except (TypeError, ValueError) as error:
            self._warn(f"{error}; it is written as text", tag)
            self.summary.add_text(tag, str(value), step, verbatim=True)

    def _take_step(self, row: Dict[str, Any]) -> int:
        """Remove the row's step from it, and return that. By default it is the last step plus 1."""
        key = self._steps_key
        step = self._next_step
        if key in row:
            try:
                step = to_step(key, row[key], self._warn)
            except (TypeError, ValueError) as error:
                self._warn(f"{error}; such rows follow the row before them", "bad step")
            else:
                del row[key]
        elif key is not None and row:
            self._warn(
                f"steps_key {key!r} is not in a row of {self.label!r}, whose keys are "
                f"{', '.join(map(repr, sorted(row)))}; such rows follow the row before them",
                "missing step",
            )
        self._next_step = step + 1
        return step

    def _tag(self, key: str) -> str:
        if key not in self._tags:
            usual = f"{self.label}/{key.title().replace('_', '')}"
            tag = rows.unique_key(usual, self._tags.values())  # `loss_1` and `loss1` collide.
            if tag != usual:
                warn(f"tag {usual!r} is taken by another key, so {key!r} goes to {tag!r}")
            self._tags[key] = tag
        return self._tags[key]


def _register_with_acme() -> None:
    """Let our loggers pass Acme's isinstance checks, if the program has imported Acme."""
    acme_class: Any = getattr(sys.modules.get("acme.utils.loggers.base"), "Logger", None)
    if hasattr(acme_class, "register"):
        acme_class.register(TFSummaryLogger)


def _joined(path: rows.KeyPath) -> str:
    # A tag cannot hold lone surrogates.
    return rows.joined(path).encode("utf-8", "backslashreplace").decode()


def _likeness_to_a_folder(argument: Any) -> int:
    """How much the argument looks like a folder, from 0 to 3.

    The disk is not asked, because an earlier swapped call may have made a folder of the label.
    """
    if hasattr(argument, "__fspath__") or re.match(_SURE_PATH, str(argument)):
        return 3
    if re.match(_USUAL_FOLDER, str(argument)):
        return 2
    return 0 if re.fullmatch(_USUAL_LABEL, str(argument)) else 1
