"""Finds what the commands read: runs of event files, and tables."""

import os
import posixpath
from typing import Dict, Iterable, List, NamedTuple, Sequence, Set

from ..system import folders, paths
from ..tables.read.files import is_checkpoint, tables_in
from ..tables.write.earlier_runs import was_set_aside
from ..wire.run_folder import is_event_file
from .last import holds_values
from .runs import Run, contents, listing, walk
from .selection import ancestors, matches, prefixed, prefixes

TableFiles = List[str]  # The paths of one table. Only a monitor's has several.


class Sources(NamedTuple):
    """The runs and tables at some paths, by name. A folder may have both."""

    runs: Dict[str, Run]
    tables: Dict[str, List[TableFiles]]
    """Each folder's tables, the best first."""
    folders: Dict[str, str]
    """The path of each name's folder."""
    named: Set[str]
    """The names of the tables whose files the user has named."""

    def tables_apart_from(self, runs: Iterable[str]) -> Dict[str, List[TableFiles]]:
        """The tables that count, if the events of `runs` have the wanted values.

        A table in, above or below such a run only repeats it, or sums several up.
        """
        current = {name for name in runs if not was_set_aside(name)}
        above = {folder for name in current for folder in ancestors(name)}
        return {
            name: tables
            for name, tables in self.tables.items()
            if name in self.named
            or (name not in above and current.isdisjoint([name, *ancestors(name)]))
        }

    def runs_with_values(self) -> List[str]:
        return [name for name, run in self.runs.items() if holds_values(run)]

    def runs_matching(self, patterns: Sequence[str]) -> Dict[str, Run]:
        return {name: run for name, run in self.runs.items() if matches(name, patterns)}

    def tables_matching(
        self, patterns: Sequence[str], apart_from: Iterable[str]
    ) -> Dict[str, List[TableFiles]]:
        """Those of `tables_apart_from` that match. A named file may hold runs of any name."""
        return {
            name: tables
            for name, tables in self.tables_apart_from(apart_from).items()
            if name in self.named or matches(name, patterns)
        }

    def require_match(self, patterns: Sequence[str]) -> None:
        if not (self.runs_matching(patterns) or self.tables_matching(patterns, ())):
            raise ValueError(f"no run matches --run; there are {listing(list(self.folders))}")

    def run(self, name: str) -> Run:
        """The name's folder as a run. That of a table may have no event files."""
        return self.runs.get(name) or Run(folders.at(self.folders[name]), [])

    def can_do_without(self, table: str) -> bool:
        """Whether the table may be skipped: the user did not name it, and there is more to read."""
        return table not in self.named and len(self.folders) + (table in self.runs) > 1


def find(places: Sequence[paths.PathLike], may_be_empty: bool = False) -> Sources:
    """The runs and tables at or below each place, which may also be one file.

    Raises:
        FileNotFoundError: A place does not exist or holds neither, unless it `may_be_empty`.
    """
    found = Sources({}, {}, {}, set())
    roots = prefixes(places)
    files = {root: prefix for root, prefix in roots.items() if _is_table(root)}
    for path, name in zip(files, _short_names(list(files.values()))):
        found.tables[name] = [[path]]
        found.folders[name] = os.path.dirname(path)
        found.named.add(name)
    for root, prefix in roots.items():
        if root in files or (may_be_empty and not (paths.is_remote(root) or os.path.exists(root))):
            continue
        if not _add_folder(found, root, prefix) and not may_be_empty:
            raise FileNotFoundError(f"no run or table in or below {root}: {contents(root)}")
    return found


def _add_folder(found: Sources, root: str, prefix: str) -> bool:
    """Add what is at or below `root`, and return whether there is anything."""
    has_any = False
    for relative, run, others in walk(root):
        name = prefixed(prefix, relative)
        # `tables_in` takes the last checkpoint's table for that of the folder above.
        may_have_tables = run.folder.is_local and not any(map(is_checkpoint, relative.split("/")))
        tables = tables_in(run.folder.path) if others and may_have_tables else []
        if run.names:
            found.runs[name] = run
        if tables:
            found.tables.setdefault(name, tables)
        if run.names or tables:
            found.folders[name] = run.folder.path
            has_any = True
    return has_any


def _is_table(path: str) -> bool:
    return os.path.exists(path) and not (os.path.isdir(path) or is_event_file(path))


def _short_names(files: List[str]) -> List[str]:
    """Run names for tables: their folders if all files have one name, or else their stems."""
    have_one_name = len(set(map(posixpath.basename, files))) == 1
    split = posixpath.split if have_one_name else posixpath.splitext
    names = [split(file)[0] or "." for file in files]
    return names if len(set(names)) == len(names) else files
