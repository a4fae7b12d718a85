"""Finds what keeps TensorBoard from showing a folder, and how to fix each cause."""

import os
from importlib.util import find_spec
from typing import Iterator, List

from ...encoders.embedding import CONFIG_NAME
from ...reader import runs
from ...reader.damage import DamageCollector, ReadWatcher
from ...reader.sources import Sources, find
from ...reader.tally import tally
from ...system import paths
from ...system.disk import is_being_written
from ...system.shell import program
from ...tables.text_files import is_lfs_pointer
from ...tables.write.earlier_runs import was_set_aside
from ...wire.run_folder import is_event_file
from . import without_events
from .finding import Diagnosis, convert_command


def diagnose(path: str, watcher: ReadWatcher) -> Iterator[Diagnosis]:
    """Examine each run at `path`. `watcher` is told of progress, but not of damage."""
    root = paths.resolve(path)
    if os.path.isfile(root):
        if not is_event_file(root):
            yield Diagnosis(f"{root} is not an event file", convert_command(root))
            return
        yield Diagnosis(f"{root} is a file; --logdir takes its folder")
    found = find([root], may_be_empty=True)
    by_name = found.runs
    yield from _what_is_not_in_events(root, found)
    for name, run in by_name.items():
        # TensorFlow's profiler leaves a file without values, which TensorBoard passes over.
        files = [file for file in run.names if not file.endswith(".profile-empty")]
        # `add_scalars` and `add_embedding` leave nothing in the run's own event file.
        has_sub_runs = any(
            other != name and (name == "." or other.startswith(f"{name}/")) for other in by_name
        )
        examination = _RunExamination(run._replace(names=files), watcher)
        may_be_empty = has_sub_runs or not files or CONFIG_NAME in run.folder.names()
        may_be_empty = may_be_empty or without_events.has_profile(run.folder.path)
        yield from examination.diagnoses(run.folder.path, may_be_empty)


def _what_is_not_in_events(root: str, found: Sources) -> List[Diagnosis]:
    home = root
    if not found.folders and os.path.basename(root) == "tb":  # The logger's tables lie beside tb/.
        home = os.path.dirname(root)
        found = find([home], may_be_empty=True)
        found = found._replace(tables={".": found.tables["."]} if "." in found.tables else {})
    apart = found.tables_apart_from(found.runs_with_values()) if found.tables else {}
    tables = {found.folders[name]: best for name, (best, *_) in apart.items()}
    faults = list(without_events.only_tables(home, tables))
    if not faults and all(map(was_set_aside, found.runs)):
        faults = without_events.only_logs(home)
    if found.runs and home == root:
        return faults
    return faults + without_events.other_tabs(root) or [without_events.wrong_folder(root)]


class _RunExamination(DamageCollector):
    """Looks for faults in a run's events."""

    def __init__(self, run: runs.Run, watcher: ReadWatcher) -> None:
        super().__init__()
        self._watcher = watcher
        self._tally = tally(run, self)

    def reached(self, path: str, offset: int, size: int) -> None:
        self._watcher.reached(path, offset, size)

    def diagnoses(self, path: str, may_be_empty: bool) -> List[Diagnosis]:
        total = self._tally
        repair = f"keep all that is whole with {convert_command(path)}"
        faults = [
            Diagnosis(str(damage), "git lfs pull" if is_lfs_pointer(damage.path) else repair)
            for damage in self.damages[:10]
        ]
        hidden = {
            "a wall time is not finite, which hides the rest of": total.files_with_bad_times,
            "invalid UTF-8 stops the Python loader at the tag": total.invalid_tags,
            "the default loader drops scalars that are not float32:": total.scalars_not_float32,
        }
        for cause in filter(hidden.get, hidden):
            faults.append(
                Diagnosis(f"{path}: {cause} {runs.listing(sorted(hidden[cause]))}", repair)
            )
        if not (total.values or self.damages or may_be_empty):
            held = "a graph, but no values" if total.graphs else "only a header"
            fix = (
                "nothing was written or flushed: call dumpkvs() or flush(); in a TensorFlow 1 "
                "graph, run the summary ops; with tf.summary, write under `writer.as_default()`"
            )
            if find_spec("tensorflow") and not find_spec("tensorboard"):
                fix = (
                    "without tensorboard, tf.summary and Keras's callback raise: `pip install "
                    f"tensorboard`, or start the program with `{program('tfcompat-summary')} run`"
                )
            faults.append(Diagnosis(f"{path}: its event files hold {held}", fix))
        if total.falls:
            before, step = next(iter(total.falls.values()))
            tags = runs.listing(list(total.falls), 3)
            text = f"{path}: steps double back in {tags}, first from {before} to {step}"
            fix = (
                f"give each run its own folder, or restart with SummaryWriter(purge_step={step}); "
                f"for this run, {convert_command(path)} --mend"
            )
            faults.append(Diagnosis(text, fix))
        overtaken = self._overtaken_files()
        if overtaken:
            text = (
                "several files are written at the same time; TensorBoard's Python loader follows "
                f"only the last, and misses new points in {runs.listing(overtaken, 3)}"
            )
            fix = "start TensorBoard with --load_fast=true or --reload_multifile=true"
            faults.append(Diagnosis(f"{path}: {text}", fix))
        return faults or [Diagnosis(f"{path}: {total.values} values of {len(total.last)} tag(s)")]

    def _overtaken_files(self) -> List[str]:
        """Return the files that were, or still are, written beside one with a later name."""
        spans = list(self._tally.spans.items())
        overtaken = []
        for index, (path, (start, end)) in enumerate(spans[:-1]):
            # TensorFlow's version record has its time cut to a whole second.
            overlaps = any(
                start + (start % 1 == 0) < other_end and other_start + (other_start % 1 == 0) < end
                for _, (other_start, other_end) in spans[index + 1 :]
            )
            if overlaps or (os.path.isfile(path) and is_being_written(path)):
                overtaken.append(os.path.basename(path))
        return overtaken
