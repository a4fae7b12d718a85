"""Makes clean TensorBoard runs from a table, or from runs that are damaged or too large.

The new runs lack the purged points and the projector's files. A table without wall times gets its
file's modification time.
"""

import os
from typing import Callable, Dict, Iterator, List, NamedTuple, Optional

from ...analysis.hparams import Hparams, recorded
from ...encoders.embedding import CONFIG_NAME
from ...errors import warn
from ...reader.damage import ReadWatcher
from ...reader.runs import Run, listing
from ...reader.selection import ancestors, prefixed
from ...reader.sources import Sources, TableFiles, find
from ...reader.stream import should_read_in_bulk
from ...system import paths
from ...tables.read.files import read_table
from ...tables.read.steps import settle_steps, step_hint
from ...tables.read.table import Table, TableOptions, TableRow
from ...tables.text_files import LFS_ADVICE, is_lfs_pointer
from ...tables.write.earlier_runs import was_set_aside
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


class _TableRun(NamedTuple):
    """One run of a table, ready to be written."""

    table: Table
    rows: List[TableRow]
    hparams: Hparams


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
        found = find([source])
        with_values = found.runs_with_values() if found.tables else []
        tables = _read_tables(found, with_values, options)
        runs = _runs_to_copy(found, with_values, tables)
        if not tables and (options.step_key or options.encoding):
            option = "--step-key" if options.step_key else "--encoding"
            raise ValueError(f"{option} is for tables, and {source} holds event files")
        if runs:
            _check_target(source, target)
        if len(runs) + len(tables) == 1:  # A single run goes into the target itself.
            names = dict.fromkeys([*runs, *tables], ".")
        else:
            names = {name: name for name in [*runs, *tables]}

        settings = recorded({name: found.run(name) for name in tables if name not in found.named})
        from_tables: Dict[str, _TableRun] = {}
        for name, table in tables.items():
            for run, rows in self._rows_by_run(table).items():
                hparams = table.hparams.get(run) or settings.get(name, {})
                from_tables[prefixed(names[name], run)] = _TableRun(table, rows, hparams)
        if not (runs or from_tables):
            raise ValueError(
                f"--drop leaves nothing of {listing([x.path for x in tables.values()])}"
            )

        with NewRuns(target, [*map(names.__getitem__, runs), *from_tables]) as new_runs:
            converted = [self._copy(run, names[name], new_runs) for name, run in runs.items()]
            converted += [self._write(run, name, new_runs) for name, run in from_tables.items()]
        self._renaming.report_unused()
        return converted

    def _rows_by_run(self, table: Table) -> Dict[str, List[TableRow]]:
        by_run: Dict[str, List[TableRow]] = {}
        for row in table.rows:
            by_run.setdefault(row.run, []).append(row)
        for rows in by_run.values():
            rows[:] = prepare_rows(table.path, rows, self._renaming, self._thinning)
        return {name: rows for name, rows in by_run.items() if rows}

    def _write(self, run: _TableRun, name: str, new_runs: NewRuns) -> Converted:
        table, rows, hparams = run
        with new_runs.writer(name) as writer:
            if hparams and "hparams" not in self._thinning.drop_kinds:
                writer.add_hparams(hparams)
            write_rows(table.path, rows, writer, self._new_watcher())
        return Converted(f"{len(rows)} rows", table.path, writer.logdir, step_hint(table))

    def _copy(self, run: Run, name: str, new_runs: NewRuns) -> Converted:
        if CONFIG_NAME in run.folder.names():
            warn(f"the embeddings of {run.folder.path} are not events, and are not copied")
        copier = Copier(run, self._renaming, self._thinning)
        new_runs.save(name, _records(copier, self._new_watcher()))
        return Converted(f"{copier.count} events", run.folder.path, new_runs.folder(name))


def _records(copier: Copier, watcher: ReadWatcher) -> Iterator[bytes]:
    if not should_read_in_bulk(copier.run):
        return copier.records(watcher)
    from .from_blocks import records_in_bulk

    return records_in_bulk(copier, watcher)


def _read_tables(found: Sources, with_values: List[str], options: TableOptions) -> Dict[str, Table]:
    """Return the best table of each folder whose values no event file has, with its steps."""
    tables = {}
    problems = []
    for name, candidates in found.tables_apart_from(with_values).items():
        try:
            tables[name] = settle_steps(_first_with_rows(candidates, options), options.step_key)
        except ValueError as error:
            if options != TableOptions() or not found.can_do_without(name):
                raise
            problems.append(error)
    if problems and not (tables or with_values):
        raise problems[0]
    for problem in problems:
        warn(f"{problem}; this table is left out")
    return tables


def _first_with_rows(candidates: List[TableFiles], options: TableOptions) -> Table:
    for files in candidates:
        table = read_table(files, options)
        if table.rows:
            return table
    raise ValueError(f"{listing(candidates[0])} holds no rows")


def _runs_to_copy(
    found: Sources, with_values: List[str], tables: Dict[str, Table]
) -> Dict[str, Run]:
    """Return the runs, except for the empty and the earlier ones in a table's folder."""
    current = {name for name in with_values if not was_set_aside(name)}
    runs = {
        name: run
        for name, run in found.runs.items()
        if name in current or tables.keys().isdisjoint([name, *ancestors(name)])
    }
    for path in (run.folder.join(name) for run in runs.values() for name in run.names):
        if is_lfs_pointer(path):
            raise ValueError(f"{path} {LFS_ADVICE}")
    return runs


def _check_target(source: str, target: str) -> None:
    outer, inner = (os.path.join(os.path.realpath(path), "") for path in (source, target))
    if not paths.is_remote(target) and inner.startswith(outer):
        raise ValueError(f"{target} lies within the source; choose a folder outside it")
