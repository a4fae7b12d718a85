"""Makes a clean TensorBoard run from a table or from a damaged run."""

import os
from typing import Callable, Dict, Iterator, NamedTuple, Optional, Sequence

from ..reader.damage import DamageCollector, Watcher
from ..reader.last import holds_values
from ..reader.runs import Run, all_runs, listing, run_in, search
from ..reader.stream import stream
from ..system import paths
from ..system.earlier_runs import was_set_aside
from ..tables.progress import read_rows, tables_among
from ..writer import SummaryWriter
from .from_run import copy_run
from .from_table import to_events, write_events
from .renaming import Renaming


class Converted(NamedTuple):
    source: str
    target: str
    amount: int
    unit: str  # "rows" or "events"


def convert(
    source: str,
    target: str,
    *,
    step_key: Optional[str] = None,
    drops: Sequence[str] = (),
    renames: Sequence[str] = (),
    decimal: Optional[str] = None,
    encoding: Optional[str] = None,
    new_watcher: Callable[[], Watcher] = Watcher,
) -> Iterator[Converted]:
    """Write the new runs one by one as the result is iterated, and yield each when it is done."""
    source, target = paths.resolve(source), paths.resolve(target)
    renaming = Renaming(drops, renames)
    may_hold_runs = paths.is_remote(target) or os.path.isdir(target)
    if may_hold_runs and run_in(target).names:
        raise ValueError(f"{target} already holds a run; choose another folder")

    table = _table_at(source)
    if table is not None:
        events = to_events(table, read_rows(table, decimal, encoding), step_key, renaming)
        with _writer(target) as writer:
            write_events(table, events, writer, new_watcher())
        yield Converted(table, target, len(events), "rows")
    elif step_key or encoding:
        option = "--step-key" if step_key else "--encoding"
        raise ValueError(f"{option} is for tables, and {source} holds event files")
    else:
        runs = _runs_to_copy(source, target)
        if may_hold_runs and runs.keys() & search(target):
            raise ValueError(f"{target} already holds runs of those names; choose another folder")
        if renames:  # A clash of names must stop the work before anything is written.
            for run in runs.values():
                for record in stream(run, DamageCollector(), find_purged=False):
                    for entry in record.event.entries:
                        renaming.new_name(entry.tag)
        for name, run in runs.items():
            folder = target if name == "." else paths.join(target, name)
            with _writer(folder) as writer:
                count = copy_run(run, writer, renaming, new_watcher())
            yield Converted(run.folder.path, folder, count, "events")
    renaming.report_unused()


def _writer(path: str) -> SummaryWriter:
    return SummaryWriter(path, backend="python", buffered=True, flush_secs=600)


def _table_at(source: str) -> Optional[str]:
    """The table that `source` stands for, or None if it stands for event files."""
    if paths.is_remote(source):
        return None
    if not os.path.isdir(source):
        return None if "tfevents" in os.path.basename(source) else source
    if any(holds_values(run) for name, run in search(source).items() if not was_set_aside(name)):
        return None
    tables = tables_among(sorted(os.listdir(source)))
    if len(tables) > 1:
        raise ValueError(f"{source} holds {listing(tables)}; name one of them")
    return os.path.join(source, tables[0]) if tables else None


def _runs_to_copy(source: str, target: str) -> Dict[str, Run]:
    """The source's runs, by their names in the target. A single run goes into the target itself."""
    runs = all_runs(source)
    outer, inner = (os.path.join(os.path.realpath(path), "") for path in (source, target))
    if not paths.is_remote(target) and inner.startswith(outer):
        raise ValueError(f"{target} lies within the source; choose a folder outside it")
    return runs if len(runs) > 1 else {".": next(iter(runs.values()))}
