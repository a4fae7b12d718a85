"""Make a clean TensorBoard run from a progress table, a monitor file or a damaged run."""

import argparse
import os
from typing import Dict, List, Optional, Set

from ..errors import warn
from ..reader import runs
from ..reader.damage import DamageCollector
from ..reader.last import holds_values
from ..reader.stream import stream
from ..system import paths
from ..system.earlier_runs import was_set_aside
from ..tables.progress import tables_among
from ..writer import SummaryWriter
from . import selection
from .from_run import copy_run
from .from_table import read_table, write_table
from .output import say, tensorboard_command
from .progress_line import Progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a file, or the folder that holds it")
    parser.add_argument("dir", metavar="DIR", help="the folder for the new run")
    parser.add_argument(
        "--step-key", metavar="COLUMN", help="the column of steps; by default rows count from 1"
    )
    parser.add_argument(
        "--drop", action="append", default=[], metavar="PATTERN", help="leave out such tags"
    )
    parser.add_argument(
        "--rename", action="append", default=[], metavar="OLD=NEW", help="give a tag another name"
    )
    parser.add_argument("--decimal", choices=(".", ","), help="the table's decimal mark")


def run(args: argparse.Namespace) -> int:
    source, target = paths.resolve(args.source), paths.resolve(args.dir)
    naming = _Naming(args.drop, args.rename)
    if (paths.is_remote(target) or os.path.isdir(target)) and runs.run_in(target).names:
        raise ValueError(f"{target} already holds a run; choose another folder")

    table = _table_at(source)
    if table is not None:
        rows = read_table(table, args.step_key, args.decimal, naming)
        with _writer(target) as writer, Progress() as progress:
            write_table(table, rows, writer, progress)
        say(f"Wrote {len(rows)} rows of {table} to {target}")
    else:
        if args.step_key:
            raise ValueError(f"--step-key is for tables, and {source} holds event files")
        _copy_runs(source, target, naming)
    naming.report_unused()
    say(f"To see them: {tensorboard_command(target)}")
    return 0


def _writer(path: str) -> SummaryWriter:
    return SummaryWriter(path, backend="python", buffered=True, flush_secs=600)


def _table_at(source: str) -> Optional[str]:
    if paths.is_remote(source):
        return None
    if not os.path.isdir(source):
        return None if "tfevents" in os.path.basename(source) else source
    found = runs.search(source)
    if any(holds_values(each) for name, each in found.items() if not was_set_aside(name)):
        return None
    tables = tables_among(sorted(os.listdir(source)))
    if len(tables) > 1:
        raise ValueError(f"{source} holds {runs.listing(tables)}; name one of them")
    return os.path.join(source, tables[0]) if tables else None


def _copy_runs(source: str, target: str, naming: "_Naming") -> None:
    found = runs.all_runs(source)
    inside = os.path.join(os.path.realpath(source), "")
    if not paths.is_remote(target) and os.path.join(os.path.realpath(target), "").startswith(
        inside
    ):
        raise ValueError(f"{target} lies within the source; choose a folder outside it")
    if len(found) == 1:
        found = {".": next(iter(found.values()))}
    if (paths.is_remote(target) or os.path.isdir(target)) and found.keys() & runs.search(target):
        raise ValueError(f"{target} already holds runs of those names; choose another folder")
    if naming.renames:  # A clash must stop the work before anything is written.
        for each in found.values():
            for record in stream(each, DamageCollector(), find_purged=False):
                for entry in record.event.entries:
                    naming(entry.tag)
    for name, each in found.items():
        folder = target if name == "." else paths.join(target, name)
        with _writer(folder) as writer, Progress() as progress:
            count = copy_run(each, writer, naming, progress)
        say(f"Wrote {count} events of {each.folder.path} to {folder}")


class _Naming:
    """From a tag of the source to its name in the new run, or None if it is dropped."""

    def __init__(self, drops: List[str], renames: List[str]) -> None:
        for pair in renames:
            if "=" not in pair.strip("="):
                raise ValueError(f"--rename takes OLD=NEW, not {pair!r}")
        self._drops, self.renames = drops, renames
        self._known: Dict[str, Optional[str]] = {}
        self._sources: Dict[str, str] = {}
        self._used: Set[str] = set()

    def __call__(self, tag: str) -> Optional[str]:
        if tag not in self._known:
            drops = [pattern for pattern in self._drops if selection.matches(tag, [pattern])]
            renames = [pair for pair in self.renames if pair.startswith(f"{tag}=")]
            self._used.update(drops, renames)
            name = None if drops else renames[-1][len(tag) + 1 :] if renames else tag
            if name is not None and self._sources.setdefault(name, tag) != tag:
                raise ValueError(
                    f"{tag!r} and {self._sources[name]!r} would both be named {name!r}"
                )
            self._known[tag] = name
        return self._known[tag]

    def report_unused(self) -> None:
        for each in (*self._drops, *self.renames):
            if each not in self._used:
                warn(f"no tag matches {each!r}")
