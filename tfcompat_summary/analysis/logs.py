"""The scalars and hyperparameters of runs and tables alike, for `show`, `export` and pandas."""

from typing import Callable, Dict, Iterator, List, Sequence, Tuple

from ..errors import WarnOnce, warn
from ..reader.damage import ReadWatcher
from ..reader.many_runs import read_many
from ..reader.selection import matches, prefixed
from ..reader.series import Scalars
from ..reader.sources import Sources, TableFiles
from ..reader.table_scalars import TableScalars, read_columns
from ..tables.read.table import TableOptions
from .hparams import Hparams, Owners, recorded

Curves = Dict[str, Scalars]  # By tag.


class LogReader:
    """Reads the wanted tags of the runs whose names match `patterns`.

    A table that was only found in a folder, and cannot be read, gives a warning. It is an error if
    the watcher is strict, the user has given options for tables, or there is nothing else to read.
    """

    def __init__(
        self,
        found: Sources,
        patterns: Sequence[str],
        wanted: Callable[[str], bool],
        options: TableOptions,
        watcher: ReadWatcher,
    ) -> None:
        self._found = found
        self._patterns = patterns
        self._wanted = wanted
        self._options = options
        self._watcher = watcher
        self._table_hparams: Dict[str, Hparams] = {}
        self._warn_once = WarnOnce()

    def scalars(self, include_purged: bool) -> Iterator[Tuple[str, Curves]]:
        """Each run that has a wanted scalar: first the event files, and then the tables."""
        with_scalars = []
        runs = self._found.runs_matching(self._patterns)
        for name, data in read_many(runs, self._wanted, self._watcher, include_purged):
            curves = {tag: data.scalars[tag] for tag in filter(self._wanted, data.scalars)}
            if curves:
                with_scalars.append(name)
                yield name, curves
        for name, tables in self._found.tables_matching(self._patterns, with_scalars).items():
            yield from ((run, curves) for run, curves in self.table(name, tables).items() if curves)

    def table(self, name: str, tables: List[TableFiles]) -> Dict[str, Curves]:
        """The runs in the first of a folder's tables that has a wanted column."""
        table = TableScalars({".": {}}, {})
        for files in tables:
            try:
                table = read_columns(files, self._wanted, self._options)
            except ValueError as error:
                has_options = self._options != TableOptions()
                if self._watcher.strict or has_options or not self._found.can_do_without(name):
                    raise
                warn(f"{error}; this table is left out")
            if any(table.scalars.values()):
                break
        if table.hint:
            self._warn_once(table.hint, "steps")
        self._table_hparams.update({prefixed(name, run): x for run, x in table.hparams.items()})
        runs = {prefixed(name, run): curves for run, curves in table.scalars.items()}
        return {run: curves for run, curves in runs.items() if matches(run, self._patterns)}

    def own_hparams(self, names: Sequence[str]) -> Dict[str, Hparams]:
        """The hyperparameters in these folders, and in the tables that have been read."""
        runs = {name: self._found.run(name) for name in names if name not in self._found.named}
        return {**recorded(runs), **self._table_hparams}

    def owners(self) -> Owners:
        """Tells each run's hyperparameters. Call it once the tables have been read."""
        return Owners(self.own_hparams(list(self._found.folders)))
