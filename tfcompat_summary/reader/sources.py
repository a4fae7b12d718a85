"""Finds what the commands read: runs of event files, and tables."""

import os
import posixpath
from typing import Dict, Iterable, List, NamedTuple, Sequence, Set

from ..system import paths
from ..tables.read.files import is_checkpoint, tables_in
from ..tables.write.earlier_runs import was_set_aside
from ..wire.run_folder import is_event_file
from .runs import Run, contents, walk
from .selection import ancestors, prefixed, prefixes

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


def find(places: Sequence[paths.PathLike]) -> Sources:
    """The runs and tables at or below each place, which may also be one file.

    Raises:
        FileNotFoundError: A place does not exist, or holds neither.
    """
    found = Sources({}, {}, {}, set())
    roots = prefixes(places)
    files = {root: prefix for root, prefix in roots.items() if _is_table(root)}
    for path, name in zip(files, _short_names(list(files.values()))):
        found.tables[name] = [[path]]
        found.folders[name] = os.path.dirname(path)
        found.named.add(name)
    for root, prefix in roots.items():
        if root not in files and not _add_folder(found, root, prefix):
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
