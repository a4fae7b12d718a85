"""Makes clean TensorBoard runs from a table, or from runs that are damaged or too large."""

import os
from typing import Callable, Dict, Iterator, List, NamedTuple, Optional

from ...encoders.embedding import CONFIG_NAME
from ...errors import warn
from ...reader.damage import ReadWatcher
from ...reader.last import holds_values
from ...reader.runs import Run, all_runs, search
from ...reader.stream import should_read_in_bulk
from ...system import paths
from ...tables.read.files import read_table, tables_in
from ...tables.read.steps import settle_steps, step_hint
from ...tables.read.table import Table, TableOptions, TableRow
from ...tables.text_files import LFS_ADVICE, is_lfs_pointer
from ...tables.write.earlier_runs import was_set_aside
from ...wire.run_folder import is_event_file
from ..common.saving import NewRuns
from .from_run import Copier
from .from_table import prepare_rows, write_rows
from .renaming import Renaming
from .thinning import Thinning


class Converted(NamedTuple):
    """One new run."""

    amount: str
    """What was written, such as "12 rows"."""
    source: str
    target: str
    hint: Optional[str] = None


class Converter:
    """Writes a table or existing runs as new runs, with the same choice of tags and points."""

    def __init__(
        self, renaming: Renaming, thinning: Thinning, new_watcher: Callable[[], ReadWatcher]
    ) -> None:
        self._renaming = renaming
        self._thinning = thinning
        self._new_watcher = new_watcher

    def convert(self, source: str, target: str, options: TableOptions) -> List[Converted]:
        """Write the new runs: all of them or, after any failure, none."""
        source = paths.resolve(source)
        target = paths.resolve(target)
        files = _table_at(source)
        if files:
            converted = self._from_table(read_table(files, options), options.step_key, target)
        elif options.step_key or options.encoding:
            option = "--step-key" if options.step_key else "--encoding"
            raise ValueError(f"{option} is for tables, and {source} holds event files")
        else:
            converted = self._from_runs(_runs_to_copy(source, target), target)
        self._renaming.report_unused()
        return converted

    def _from_table(self, table: Table, step_key: Optional[str], target: str) -> List[Converted]:
        if not table.rows:
            raise ValueError(f"{table.path} holds no rows")
        table = settle_steps(table, step_key)
        by_run: Dict[str, List[TableRow]] = {}
        for row in table.rows:
            by_run.setdefault(row.run, []).append(row)
        for rows in by_run.values():
            rows[:] = prepare_rows(table.path, rows, self._renaming, self._thinning)
        by_run = {name: rows for name, rows in by_run.items() if rows}
        if not by_run:
            raise ValueError(f"--drop leaves nothing of {table.path}")

        converted = []
        hint = step_hint(table)
        with NewRuns(target, by_run) as new_runs:
            for name, rows in by_run.items():
                with new_runs.writer(name) as writer:
                    if table.hparams.get(name) and "hparams" not in self._thinning.drop_kinds:
                        writer.add_hparams(table.hparams[name])
                    write_rows(table.path, rows, writer, self._new_watcher())
                converted.append(Converted(f"{len(rows)} rows", table.path, writer.logdir, hint))
        return converted

    def _from_runs(self, runs: Dict[str, Run], target: str) -> List[Converted]:
        converted = []
        with NewRuns(target, runs) as new_runs:
            for name, run in runs.items():
                if CONFIG_NAME in run.folder.names():
                    warn(f"the embeddings of {run.folder.path} are not events, and are not copied")
                copier = Copier(run, self._renaming, self._thinning)
                new_runs.save(name, _records(copier, self._new_watcher()))
                amount = f"{copier.count} events"
                converted.append(Converted(amount, run.folder.path, new_runs.folder(name)))
        return converted


def _records(copier: Copier, watcher: ReadWatcher) -> Iterator[bytes]:
    if not should_read_in_bulk(copier.run):
        return copier.records(watcher)
    from .from_blocks import records_in_bulk

    return records_in_bulk(copier, watcher)


def _table_at(source: str) -> List[str]:
    """Return the files of the table at `source`, or none if event files are to be copied."""
    if paths.is_remote(source):
        return []
    if not os.path.isdir(source):
        return [] if is_event_file(source) else [source]
    if any(holds_values(run) for name, run in search(source).items() if not was_set_aside(name)):
        return []
    return next(iter(tables_in(source)), [])


def _runs_to_copy(source: str, target: str) -> Dict[str, Run]:
    """Return the runs by their new names. A single run goes into the target itself."""
    runs = all_runs(source)
    for path in (run.folder.join(name) for run in runs.values() for name in run.names):
        if is_lfs_pointer(path):
            raise ValueError(f"{path} {LFS_ADVICE}")
    outer, inner = (os.path.join(os.path.realpath(path), "") for path in (source, target))
    if not paths.is_remote(target) and inner.startswith(outer):
        raise ValueError(f"{target} lies within the source; choose a folder outside it")
    return runs if len(runs) > 1 else {".": next(iter(runs.values()))}
