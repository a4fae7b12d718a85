"""Finds runs as TensorBoard does: folders with files that have `tfevents` in their name."""

import os
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence, Set, Tuple

from ..errors import warn
from ..system import folders, paths
from ..wire.run_folder import HPARAMS_ECHO, is_event_file
from .damage import ReadWatcher
from .records import RecordFile


class Run(NamedTuple):
    folder: folders.Folder
    names: List[str]
    """Its event files, in the order in which they are read."""
    listed: Optional[List[str]] = None
    """All names in its folder, if that has been listed."""

    def files(self, watcher: ReadWatcher) -> Iterator[RecordFile]:
        for name in self.names:
            with RecordFile(self.folder, name, watcher) as file:
                yield file


def run_in(path: str) -> Run:
    """The event files directly in a folder; perhaps none."""
    folder = folders.at(path)
    return _run_among(folder, folder.names())


def _run_among(folder: folders.Folder, all_names: List[str]) -> Run:
    names = sorted(name for name in all_names if "tfevents" in name)
    if folder.is_local:  # Skip pipes and dangling links as well.
        return Run(folder, [name for name in names if os.path.isfile(folder.join(name))], all_names)
    return Run(folder, [name for name in names if not folder.is_folder(name)], all_names)


def search(path: paths.PathLike, max_depth: int = 64) -> Dict[str, Run]:
    """The runs at or below `path`, by relative name. A file counts as a run of its own."""
    return {name: run for name, run, _ in walk(path, max_depth) if run.names}


def walk(path: paths.PathLike, max_depth: int = 64) -> Iterator[Tuple[str, Run, List[str]]]:
    """Each folder at or below `path`: its relative name, its event files and its other names."""
    root = paths.resolve(path)
    if _is_file(root):
        if root.endswith((".csv", ".json", ".txt")) and not is_event_file(root):
            raise ValueError(f"{root} is a table; `tfcompat-summary convert` makes a run of it")
        folder, name = folders.split(root)
        yield ".", Run(folder, [name]), []
        return
    if not paths.is_remote(root) and not os.path.isdir(root):
        raise FileNotFoundError(f"{root} does not exist")

    ancestors: Set[str] = set()

    def visit(path: str, parts: Sequence[str]) -> Iterator[Tuple[str, Run, List[str]]]:
        folder = folders.at(path)
        names = folder.names()
        run = _run_among(folder, names)
        others = sorted(set(names) - {*run.names, HPARAMS_ECHO})
        # Resolving links is slow, and a folder of only event files cannot be part of a loop.
        place = os.path.realpath(path) if others and folder.is_local else path
        if place in ancestors:  # A link leads back to a folder above.
            return
        yield "/".join(parts) or ".", run, others
        ancestors.add(place)
        for name in others:
            if len(parts) < max_depth and run.folder.is_folder(name):
                try:
                    yield from visit(run.folder.join(name), (*parts, name))
                except PermissionError:
                    warn(f"{run.folder.join(name)} is not readable, and is passed over")
        ancestors.remove(place)

    yield from visit(root, ())


def all_runs(path: paths.PathLike) -> Dict[str, Run]:
    """Like `search`, but without any run it raises an error that lists what is there."""
    runs = search(path)
    if not runs:
        root = paths.resolve(path)
        raise FileNotFoundError(f"no event file in or below {root}: {contents(root)}")
    return runs


def contents(folder: str) -> str:
    """What a folder holds, as the end of an error's message."""
    names = sorted(folders.at(folder).names())
    return f"it holds {listing(names)}" if names else "it is empty"


def only_run(path: paths.PathLike) -> Run:
    """The run at `path`, or else the one run below it."""
    runs = search(path, max_depth=0) or all_runs(path)
    if len(runs) > 1:
        raise ValueError(
            f"{paths.resolve(path)} holds {len(runs)} runs: {listing(list(runs))}; "
            "name one of them, or use read_runs"
        )
    return next(iter(runs.values()))


def listing(names: Sequence[str], most: int = 8) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _is_file(path: str) -> bool:
    if not paths.is_remote(path):
        return os.path.isfile(path)
    if "tfevents" not in path.partition("://")[2].partition("/")[2].rpartition("/")[2]:
        return False
    folder, name = folders.split(path)
    return folder.size(name) is not None and not folder.is_folder(name)
