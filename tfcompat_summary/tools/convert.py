"""Makes a clean TensorBoard run from a table or from a damaged run."""

import math
import os
from typing import Any, Callable, Dict, Iterator, List, Optional, Tuple

from ..errors import WarnOnce
from ..reader.damage import DamageCollector, Watcher
from ..reader.last import holds_values
from ..reader.runs import Run, all_runs, listing, run_in, search
from ..reader.stream import stream
from ..summaries.lenient import for_tensorboard
from ..system import paths
from ..system.earlier_runs import was_set_aside
from ..tables.plain import plain_row
from ..tables.progress import Row, read_rows, tables_among
from ..values import to_step
from ..writer import SummaryWriter
from .from_run import copy_run
from .selection import Renaming


def convert(
    source: str,
    target: str,
    renaming: Renaming,
    step_key: Optional[str],
    decimal: Optional[str],
    encoding: Optional[str],
    new_watcher: Callable[[], Watcher],
) -> Iterator[Tuple[str, str, str]]:
    """Write the new runs one by one, and yield the amount, source and folder of each."""
    source, target = paths.resolve(source), paths.resolve(target)
    may_hold_runs = paths.is_remote(target) or os.path.isdir(target)
    if may_hold_runs and run_in(target).names:
        raise ValueError(f"{target} already holds a run; choose another folder")

    table = _table_at(source)
    if table is not None:
        rows = read_rows(table, decimal, encoding)
        _copy_rows(table, rows, target, step_key, renaming, new_watcher())
        yield f"{len(rows)} rows", table, target
    elif step_key or encoding:
        option = "--step-key" if step_key else "--encoding"
        raise ValueError(f"{option} is for tables, and {source} holds event files")
    else:
        runs = _runs_to_copy(source, target)
        if may_hold_runs and runs.keys() & search(target):
            raise ValueError(f"{target} already holds runs of those names; choose another folder")
        if renaming.renames:  # A clash of names must stop the work before anything is written.
            for run in runs.values():
                for record in stream(run, DamageCollector(), find_purged=False):
                    for entry in record.event.entries:
                        renaming.new_name(entry.tag)
        for name, run in runs.items():
            folder = target if name == "." else paths.join(target, name)
            with _writer(folder) as writer:
                count = copy_run(run, writer, renaming, new_watcher())
            yield f"{count} events", run.folder.path, folder
    renaming.report_unused()


def _writer(path: str) -> SummaryWriter:
    return SummaryWriter(path, backend="python", buffered=True, flush_secs=600)


def _copy_rows(
    path: str, rows: List[Row], out: str, key: Optional[str], renaming: Renaming, watcher: Watcher
) -> None:
    """Check all rows before any is written, so that a fault leaves no half-made run."""
    if not rows:
        raise ValueError(f"{path} holds no rows")
    columns = list(dict.fromkeys(name for row in rows for name in row.values))
    if key is not None and key not in columns:
        raise ValueError(f"{path} has no column {key!r}; it has {listing(columns, 40)}")

    events: List[Tuple[Dict[str, Any], int, float]] = []
    warn, modified = WarnOnce(), os.path.getmtime(path)
    for step, row in enumerate(rows, start=1):
        if key is not None:
            step = _step(row.values.get(key), key, f"{path}, line {row.line}", warn)
            if events and step < events[-1][1]:
                warn(f"{path}, line {row.line}: {key!r} goes back to {step}", "back")
        values = for_tensorboard(plain_row(row.values))
        named = ((renaming.new_name(name), value) for name, value in values.items())
        wall_time = row.wall_time if row.wall_time and math.isfinite(row.wall_time) else modified
        events.append(({tag: value for tag, value in named if tag is not None}, step, wall_time))
    if not any(kept for kept, _, _ in events):
        raise ValueError(f"--drop leaves nothing of {path}")

    # The curve keeps the column's name, even if a stray text comes first.
    numeric = {t for kept, _, _ in events for t, x in kept.items() if isinstance(x, (int, float))}
    with _writer(out) as writer:
        for done, (kept, step, wall_time) in enumerate(events):
            tags = (f"{t}/text" if t in numeric and isinstance(kept[t], str) else t for t in kept)
            writer.log(dict(zip(tags, kept.values())), step, wall_time)
            watcher.reached(path, done, len(events))


def _step(value: Any, key: str, place: str, warn: WarnOnce) -> int:
    if not isinstance(value, (int, float)):
        shown = "empty" if value is None else f"{value!r}, not a number"
        raise ValueError(f"{place}: the step column {key!r} is {shown}")
    try:
        return to_step(key, value, warn)
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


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
