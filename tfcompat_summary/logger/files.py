"""The formats by name, and the opening of their files beside earlier and live runs."""

import os
import sys
from typing import Any, Iterable, List, NamedTuple, Tuple

from ..errors import warn
from ..system import locks
from ..tables.read.layouts import LOGGER
from ..tables.write import earlier_runs
from ..writer import run_writer_of
from .formats import AbslOutputFormat, CSVOutputFormat, HumanOutputFormat, JSONOutputFormat
from .tensorboard_format import TensorBoardOutputFormat, align_steps

# Each format's class, and the name of its file or folder before any suffix is added.
FORMATS: Any = {
    "stdout": (lambda resume: HumanOutputFormat(sys.stdout), None),
    "log": (HumanOutputFormat, "log.txt"),
    "csv": (CSVOutputFormat, LOGGER.file_name(".csv")),
    "json": (JSONOutputFormat, LOGGER.file_name(".json")),
    "tensorboard": (TensorBoardOutputFormat, "tb"),
    "absl": (lambda resume: AbslOutputFormat(), None),
}
_FOR_MESSAGES = ("stdout", "log", "absl")


class Opened(NamedTuple):
    outputs: List[Any]
    suffix: str
    notes: List[str]
    """What the user should know about other runs in the folder."""


def open_one(name: str, folder: str, suffix: str) -> Any:
    """Open one format, after renaming the file of an ended run."""
    targets = _targets([name], folder, suffix)
    if not earlier_runs.is_live(targets):
        earlier_runs.set_aside(targets)
    return _open(name, folder, suffix, resume=False)


def open_run(names: List[str], folder: str, suffix: str, resume: bool, lazy: bool) -> Opened:
    """Open the formats. An ended run is renamed or resumed, and a live one is left alone."""
    with locks.one_at_a_time(folder):
        notes: List[str] = []
        if any(map(os.path.exists, _targets(names, folder, suffix))):
            suffix, notes = _make_room(names, folder, suffix, resume, lazy)
        outputs = [_open(name, folder, suffix, resume) for name in names]
    if resume:
        align_steps(outputs)
    for output in outputs:
        if isinstance(output, TensorBoardOutputFormat):
            run_writer_of(output.writer).allow_empty()  # The logger has a warning of its own.
    return Opened(outputs, suffix, notes)


def _make_room(
    names: List[str], folder: str, suffix: str, resume: bool, lazy: bool
) -> Tuple[str, List[str]]:
    """Deal with the files of other runs. Return the suffix to use, and notes for the user."""
    notes = []
    wanted_suffix = suffix
    # On a file system without locks, an unconfigured logger assumes that the files are in use,
    # since it is most likely a child of the process that opened them.
    while earlier_runs.is_live(_targets(names, folder, suffix), if_unknown=lazy):
        suffix += f"-pid{os.getpid()}"
    if suffix != wanted_suffix:
        notes.append(f"Another logger is writing there, so these names end in {suffix}")
        if resume:
            warn(f"cannot resume the run in {folder}: another logger is writing to it")
    if not resume and any(map(earlier_runs.holds_anything, _targets(names, folder, suffix))):
        # All of the earlier run is renamed, or its `tb/` would seem to be new.
        ended = [p for p in _targets(FORMATS, folder, suffix) if not earlier_runs.is_live([p])]
        kept = ", ".join(map(os.path.basename, earlier_runs.set_aside(ended).values()))
        notes += [f"The earlier run is kept as {kept}"] if kept else []
    return suffix, notes


def open_for_messages(names: List[str], folder: str, suffix: str) -> Opened:
    """Open only the formats that take messages. They append to the earlier run's log."""
    outputs = [_open(name, folder, suffix, resume=True) for name in names if name in _FOR_MESSAGES]
    return Opened(outputs, suffix, notes=[])


def holds_ended_run(names: List[str], folder: str, suffix: str) -> bool:
    targets = _targets(names, folder, suffix)
    in_the_way = any(map(earlier_runs.holds_anything, targets))
    return in_the_way and not earlier_runs.is_live(targets, if_unknown=True)


def _targets(names: Iterable[str], folder: str, suffix: str) -> List[str]:
    file_names = filter(None, (FORMATS[name][1] for name in names))
    return [os.path.join(folder, earlier_runs.with_infix(name, suffix)) for name in file_names]


def _open(name: str, folder: str, suffix: str, resume: bool) -> Any:
    return FORMATS[name][0](*_targets([name], folder, suffix), resume=resume)
