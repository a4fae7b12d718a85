"""The tables of known tools: what their files are called, and where their steps and times are.

Each tool is one row of `LAYOUTS`, and no other module spells the name of such a file.
"""

import os
import re
from typing import Any, Callable, Iterator, List, NamedTuple, Optional, Tuple

from ..rows import joined, leaves
from . import exports
from .table import Table, find_column, under_prefix

Reader = Callable[[Table, List[str]], Optional[Table]]


class Layout(NamedTuple):
    """One tool's table. A layout that names no file is tried on every table."""

    written_by: str
    file_names: Tuple[str, ...] = ()
    """The names that are looked for in a folder, in lower case and the best first."""
    other_names: str = ""
    """A regular expression for further names, which count only if the user names the file."""
    part_endings: Tuple[str, ...] = ()
    """All of a folder's files that end in one of these are read as one table."""
    is_in_checkpoints: bool = False
    """Whether each `checkpoint-N` folder has a copy, with the whole history so far."""
    rows_key: str = ""
    """The key of the rows in a file that is one JSON object. It needs a `step_column`."""
    step_column: str = ""
    """Without it or `read`, the rows are counted."""
    time_column: str = ""
    """The column with the seconds since 1970."""
    read: Optional[Reader] = None
    """Replaces the two fields above. It gets a table and its columns, and may return None."""
    needs: Tuple[str, ...] = ()
    """The columns without which a table does not have this layout."""
    is_unmistakable: bool = False
    """Whether its columns alone prove it. It is then tried first, and under any name."""

    def file_name(self, extension: str) -> str:
        (name,) = (name for name in self.file_names if name.endswith(extension))
        return name

    def has_name_of(self, path: str) -> bool:
        name = os.path.basename(path)
        if name.lower() in self.file_names or name.endswith(self.part_endings):
            return True
        return bool(self.other_names and re.fullmatch(self.other_names, name.lower()))

    def may_fit(self, path: str, columns: List[str]) -> bool:
        """Whether a table's name and header allow this layout."""
        needs_name = (self.file_names or self.part_endings) and not self.is_unmistakable
        if self.rows_key or (needs_name and not self.has_name_of(path)):
            return False
        return all(find_column(columns, name) for name in (*self.needs, self.step_column) if name)

    def apply(self, table: Table, columns: List[str]) -> Optional[Table]:
        """A table that `may_fit`, with its steps and wall times; or None if it does not fit."""
        if self.read is not None:
            return self.read(table, columns)
        step = find_column(columns, self.step_column) if self.step_column else None
        wall_time = find_column(columns, self.time_column) if self.time_column else None
        return table.with_steps(step, wall_time) if step else table


def _export(table: Table, columns: List[str]) -> Optional[Table]:
    if not is_export(columns, table.path):
        return None
    read = exports.read_wide if exports.is_wide(columns) else exports.read_long
    return read(table, columns)


def _ray(table: Table, columns: List[str]) -> Optional[Table]:
    """Ray Tune's results, at the steps that its own TensorBoard logger uses."""
    iteration = find_column(columns, "training_iteration") or ""
    timestamp = find_column(columns, "timestamp")
    timesteps = find_column(columns, "timesteps_total")
    if timesteps and all(row.values.get(timesteps) for row in table.rows):
        table = table.with_steps(timesteps, timestamp)
    else:
        table = table.with_steps(iteration, timestamp)
    first_row = {joined(path): value for path, value in leaves(table.rows[0].values)}
    return table._replace(hparams={".": under_prefix(first_row, "config/")})


def _steps(table: Table, columns: List[str]) -> Optional[Table]:
    """The table at its steps, if each row has one. Many programs use Dreamer's file names."""
    step = find_column(columns, "step")
    return table.with_steps(step) if step and all(step in r.values for r in table.rows) else None


def _epochs(table: Table, columns: List[str]) -> Optional[Table]:
    """The table at its epochs, if it has one row for each."""
    epoch = find_column(columns, "epoch")
    if not epoch:
        return None
    epochs: List[Any] = [row.values.get(epoch) for row in table.rows]
    if not all(isinstance(number, (int, float)) for number in epochs):
        return None
    # A second `fit` may append to the file, and start again from an earlier epoch.
    is_one_a_row = all(b == a + 1 or b < a for a, b in zip(epochs, epochs[1:]))
    return table.with_steps(epoch) if is_one_a_row else None


def _epochs_first(table: Table, columns: List[str]) -> Optional[Table]:
    """As `_epochs`, if `epoch` is the first column."""
    return _epochs(table, columns) if find_column(columns[:1], "epoch") else None


LOGGER = Layout(
    "The logger, baselines, Spinning Up",
    file_names=("progress.csv", "progress.json", "progress.txt"),
    other_names=r"progress.*\.(csv|json|txt)",
)

RAY = Layout(
    "Ray Tune",
    file_names=("result.json",),
    read=_ray,
    needs=("training_iteration", "timestamp", "time_total_s"),
    is_unmistakable=True,
)

# An earlier row wins, both among a folder's files and among the layouts that fit one table.
LAYOUTS = [
    Layout("export", read=_export, needs=("tag", "step", "value"), is_unmistakable=True),
    Layout("export --wide", read=_export, needs=("run", "step", "wall_time"), is_unmistakable=True),
    LOGGER,
    Layout(
        "TensorBoard's download links",
        read=exports.read_download,
        needs=("step", "value", "wall_time"),
    ),
    Layout(
        "Lightning", file_names=("metrics.csv",), other_names=r"metrics.*\.csv", step_column="step"
    ),
    Layout("Dreamer", file_names=("metrics.jsonl", "scores.jsonl"), read=_steps),
    Layout("Ultralytics", file_names=("results.csv",), other_names=r"results\.log", read=_epochs),
    RAY,
    Layout(
        "Hugging Face",
        file_names=("trainer_state.json",),
        is_in_checkpoints=True,
        rows_key="log_history",
        step_column="step",
    ),
    Layout(
        "Keras's CSVLogger",
        file_names=("training.log", "training.csv", "history.csv"),  # Its examples use these.
        other_names=r"history\.log",
        read=_epochs,
    ),
    Layout("Keras's CSVLogger", read=_epochs_first, needs=("epoch", "loss")),
    Layout("A monitor", part_endings=("monitor.csv", "monitor.json")),
]


def candidates(path: str, columns: List[str]) -> Iterator[Layout]:
    """The layouts that a table's name and header allow, the best first."""
    in_order = sorted(LAYOUTS, key=lambda layout: not layout.is_unmistakable)
    return (layout for layout in in_order if layout.may_fit(path, columns))


def recognise(table: Table) -> Table:
    """The table with the steps, times and runs that its layout gives it, if that is known."""
    columns = table.columns
    for layout in candidates(table.path, columns):
        recognised = layout.apply(table, columns)
        if recognised is not None:
            return recognised
    return table


def is_json_name(path: str) -> bool:
    return path.lower().endswith((".json", ".jsonl"))


def is_export(columns: List[str], path: str) -> bool:
    """Whether `export` wrote it. The logger may have the same keys, but it sorts them."""
    if LOGGER.has_name_of(path) and columns[:5] == sorted(columns[:5]):
        return False
    return exports.is_wide(columns) or exports.is_long(columns)
