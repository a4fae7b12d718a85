"""Explains a folder without event files: what TensorBoard shows of it, and what it does not."""

import contextlib
import glob
import os
import re
import tempfile
import warnings
from typing import Dict, Iterator, List

from ...encoders.embedding import CONFIG_NAME
from ...reader import runs
from ...reader.sources import TableFiles
from ...system import paths
from ...system.shell import tensorboard_command
from ...tables.read.layouts import LOGGER, RAY
from .finding import Diagnosis, convert_command

_SET_FORMAT = "set OPENAI_LOG_FORMAT=stdout,log,csv,tensorboard"
# rllab, garage and rlkit keep these beside a table that has the same name as the logger's.
_FILES_OF_OTHERS = ("debug.log", "params.json", "variant.json")
_COLUMN_OF_SB3 = re.compile(r"(time|rollout)/\w+")
_HEAD_SIZE = 2**16

# The tabs that need no event file. TensorBoard looks for these files in --logdir, not below it.
_TABS = {
    CONFIG_NAME: "the Projector tab shows its embeddings",
    "checkpoint": "with TensorFlow installed, the Projector tab shows its checkpoint's variables",
    "tfdbg_events.*.metadata": "with TensorFlow installed, the Debugger V2 tab shows its dump",
}
_PROFILES = os.path.join("plugins", "profile", "*", "*")


def other_tabs(root: str) -> List[Diagnosis]:
    """What TensorBoard shows of a folder that has no event file."""
    if paths.is_remote(root) or not os.path.isdir(root):
        return []
    folder = glob.escape(root)
    shown = [tab for name, tab in _TABS.items() if _files(folder, name)]
    if _files(folder, "**", _PROFILES):
        shown.append("with the package xprof installed, the Profile tab shows its profile")
    if shown:
        return [Diagnosis(f"{root} holds no event file, and so no curves; {tab}") for tab in shown]
    for name, tab in _TABS.items():
        for path in _files(folder, "*", name) + _files(folder, "*", "*", name):
            below = os.path.dirname(path)
            text = f"{root} holds no event file; for {below} as the folder, {tab}"
            return [Diagnosis(text, tensorboard_command(below))]
    return []


def has_profile(folder: str) -> bool:
    return bool(_files(glob.escape(folder), _PROFILES))


def _files(*pattern: str) -> List[str]:
    return sorted(filter(os.path.isfile, glob.glob(os.path.join(*pattern), recursive=True)))


def only_tables(root: str, tables: Dict[str, TableFiles]) -> Iterator[Diagnosis]:
    """A fault for the logger's tables, and one for those of other tools. They come by folder."""
    all_files = [path for files in tables.values() for path in files]
    command = convert_command(all_files[0] if len(all_files) == 1 else root)
    of_logger = [folder for folder, files in tables.items() if _is_loggers(folder, files[0])]
    of_others = [path for folder in tables if folder not in of_logger for path in tables[folder]]
    if of_logger:
        yield _format_off(of_logger, f"{_SET_FORMAT}; for what is logged already, {command}")
    if of_others:
        text = f"TensorBoard reads no tables, so it does not show {runs.listing(of_others, 3)}"
        yield Diagnosis(text, command)


def only_logs(root: str) -> List[Diagnosis]:
    """A fault for the folders in which the logger wrote neither events nor a table."""
    folders = [] if paths.is_remote(root) or not os.path.isdir(root) else runs.walk(root, 2)
    with_logs = [run.folder.path for _, run, _ in folders if _has_loggers_log(run.folder.path)]
    return [_format_off(with_logs, _SET_FORMAT)] if with_logs else []


def _format_off(folders: List[str], fix: str) -> Diagnosis:
    cause = "the logger ran with its tensorboard format off"
    return Diagnosis(f"the last run in {runs.listing(folders, 3)} has no events: {cause}", fix)


def _is_loggers(folder: str, table: str) -> bool:
    """Whether baselines' logger or ours wrote the table. Other tools use the same file names."""
    if os.path.basename(table) not in map(LOGGER.file_name, (".csv", ".json")):
        return _has_loggers_log(folder)
    columns = re.split(r'[",\r]', _head(table).partition("\n")[0])
    if RAY.may_fit(table, columns) or any(map(_COLUMN_OF_SB3.fullmatch, columns)):
        return False
    has_other_files = any(os.path.exists(os.path.join(folder, x)) for x in _FILES_OF_OTHERS)
    return _has_loggers_log(folder) or not has_other_files


def _has_loggers_log(folder: str) -> bool:
    """Stable-Baselines3's log begins alike, but has its keys in sections."""
    head = _head(os.path.join(folder, "log.txt"))
    return head.startswith("Logging to ") and not re.search(r"(?m)^\| (time|rollout)/ +\|", head)


def _head(path: str) -> str:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read(_HEAD_SIZE)


def wrong_folder(root: str) -> Diagnosis:
    """Look for runs where they tend to end up by mistake, the nearest first."""
    is_folder = paths.is_remote(root) or os.path.isdir(root)
    symptom = f"{root} holds no event file" if is_folder else f"{root} does not exist"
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
