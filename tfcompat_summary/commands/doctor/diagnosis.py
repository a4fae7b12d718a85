"""Finds what keeps TensorBoard from showing a folder, and how to fix each cause."""

import contextlib
import glob
import os
import tempfile
import warnings
from importlib.util import find_spec
from typing import Iterator, List, NamedTuple

from ...encoders.embedding import CONFIG_NAME
from ...reader import runs
from ...reader.damage import DamageCollector, ReadWatcher
from ...reader.tally import tally
from ...system import paths
from ...system.disk import is_being_written
from ...system.shell import program, quoted, tensorboard_command
from ...tables.read.files import tables_in
from ...tables.read.layouts import LOGGER
from ...tables.text_files import is_lfs_pointer
from ...tables.write.earlier_runs import was_set_aside
from ...wire.run_folder import is_event_file


class Diagnosis(NamedTuple):
    """A fault and how to fix it. Without a `fix`, it says that all is well."""

    text: str
    fix: str = ""


def diagnose(path: str, watcher: ReadWatcher) -> Iterator[Diagnosis]:
    """Examine each run at `path`. `watcher` is told of progress, but not of damage."""
    root = paths.resolve(path)
    if os.path.isfile(root):
        if not is_event_file(root):
            yield Diagnosis(f"{root} is not an event file", _convert_command(root))
            return
        yield Diagnosis(f"{root} is a file; --logdir takes its folder")
    by_name = runs.search(root) if paths.is_remote(root) or os.path.exists(root) else {}
    if not by_name:
        yield from _why_no_run(root)
    elif all(map(was_set_aside, by_name)):
        yield from _only_tables(f"{root} holds only the events of earlier runs", [root])
    for name, run in by_name.items():
        # TensorFlow's profiler leaves a file without values, which TensorBoard passes over.
        files = [file for file in run.names if not file.endswith(".profile-empty")]
        # `add_scalars` and `add_embedding` leave nothing in the run's own event file.
        has_sub_runs = any(
            other != name and (name == "." or other.startswith(f"{name}/")) for other in by_name
        )
        examination = _RunExamination(run._replace(names=files), watcher)
        may_be_empty = has_sub_runs or not files or CONFIG_NAME in run.folder.names()
        yield from examination.diagnoses(run.folder.path, may_be_empty)


def _convert_command(source: str) -> str:
    return f"{program('tfcompat-summary')} convert {quoted(source)} NEW_FOLDER"


def _only_tables(symptom: str, folders: List[str]) -> List[Diagnosis]:
    """Recognise a program that has run in one of `folders`, but wrote only tables."""
    for folder in filter(os.path.isdir, folders):
        files = next(iter(tables_in(folder)), [])
        command = _convert_command(files[0] if len(files) == 1 else folder)
        if any(map(LOGGER.has_name_of, files)) or os.path.isfile(os.path.join(folder, "log.txt")):
            fix = "set OPENAI_LOG_FORMAT=stdout,log,csv,tensorboard"
            fix += f"; for this run, {command}" if files else ""
            return [Diagnosis(f"{symptom}: the logger ran with its tensorboard format off", fix)]
        if files:
            return [Diagnosis(f"{symptom}, only the table {runs.listing(files, 3)}", command)]
    return []


def _why_no_run(root: str) -> List[Diagnosis]:
    is_folder = paths.is_remote(root) or os.path.isdir(root)
    symptom = f"{root} holds no event file" if is_folder else f"{root} does not exist"
    is_tb = os.path.basename(root) == "tb"  # The logger's tables lie beside tb/.
    below = sorted(
        glob.glob(f"{glob.escape(root)}/*/") + glob.glob(f"{glob.escape(root)}/*/*/"), key=len
    )
    folders = [os.path.dirname(root)] if is_tb else [root, *map(os.path.normpath, below)]
    return _only_tables(symptom, folders) or [_wrong_folder(symptom, root)]


def _wrong_folder(symptom: str, root: str) -> Diagnosis:
    """Look for runs where they tend to end up by mistake, the nearest first."""
    temporary = sorted(glob.glob(os.path.join(tempfile.gettempdir(), "openai-*")))[::-1][:10]
    places = [os.path.dirname(root), os.environ.get("OPENAI_LOGDIR", ""), os.getcwd(), *temporary]
    folders: List[str] = []
    for place in [] if paths.is_remote(root) else filter(os.path.isdir, places):
        with contextlib.suppress(OSError), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # These folders may be other people's.
            folders += [run.folder.path for run in runs.search(place, max_depth=2).values()]
    nearby = list(dict.fromkeys(folders))
    if nearby:
        text = f"{symptom}, but there are runs in another folder: {runs.listing(nearby, 3)}"
        return Diagnosis(text, tensorboard_command(nearby[0]))
    return Diagnosis(
        symptom, "see where the program writes: print writer.logdir or logger.get_dir()"
    )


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
        repair = f"keep all that is whole with {_convert_command(path)}"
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
                f"for this run, {_convert_command(path)} --mend"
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
