"""The Logger, which collects a row and hands it to the output formats."""

import collections
import functools
import os
from typing import Any, Callable, DefaultDict, Dict, Iterable, List, Optional, Set, TypeVar, cast

from .. import errors
from ..pickles import pickled_as, released, serve_lost_names, without
from ..system.processes import ProcessLock, at_end
from ..tables.plain import is_number_row
from ..values import NumberRow
from . import averaging

DEBUG = 10
INFO = 20
WARN = 30
ERROR = 40
DISABLED = 50

_Function = TypeVar("_Function", bound=Callable[..., Any])


def also_spelled(own: str, theirs: str) -> Callable[[_Function], _Function]:
    """A decorator that lets a caller give the argument `own` by the keyword `theirs`.

    stable-baselines copied baselines' logger, and renamed some of its arguments.
    """

    def decorate(function: _Function) -> _Function:
        @functools.wraps(function)
        def either(*arguments: Any, **keywords: Any) -> Any:
            if theirs in keywords and own not in keywords:
                keywords[own] = keywords.pop(theirs)
            return function(*arguments, **keywords)

        return cast(_Function, either)

    return decorate


_readers: Set[object] = set()


def only_reads(method: _Function) -> _Function:
    """A decorator for a `writekvs` that can share its row with others. Any other gets a copy."""
    _readers.add(method)
    return method


@pickled_as("logger")
class Logger:
    """The functions of this module work on `Logger.CURRENT`, which `configure` sets."""

    DEFAULT: Optional["Logger"] = None
    CURRENT: Optional["Logger"] = None

    @also_spelled("dir", "folder")
    def __init__(self, dir: Optional[str], output_formats: List[Any], comm: Any = None) -> None:
        self.name2val: DefaultDict[Any, Any] = collections.defaultdict(float)
        self.name2cnt: DefaultDict[Any, int] = collections.defaultdict(int)
        self._item_counts: Dict[Any, Any] = {}  # Only keys that have had masked arrays are here.
        self.level = INFO
        self.dir = dir
        self.output_formats = output_formats
        self.comm = comm
        self._state = RunState(self.name2val, dir)
        self._lock = self._state.lock
        at_end(self, self._state.warn_of_unwritten)

    def logkv(self, key: Any, val: Any) -> None:
        """Set a value of the next row. The last one for a key counts."""
        self.name2val[key] = val

    def logkv_mean(self, key: Any, val: Any) -> None:
        """As `logkv`, but the row gets the mean of all numbers or vectors for the key.

        None and masked values are left out.
        """
        number, weight = (val, 1) if type(val) is float else averaging.weighted(str(key), val)
        if number is None:
            self.name2val.setdefault(key, None)
            return
        with self._lock():
            calls = self.name2cnt[key]
            if type(weight) is not int or key in self._item_counts:
                counts = self._item_counts.get(key, calls)
                if calls:
                    number = averaging.join_by_item(self.name2val[key], counts, number, weight)
                self._item_counts[key] = counts + weight
            elif calls:
                number = self.name2val[key] * (calls / (calls + 1)) + number / (calls + 1)
            self.name2val[key] = number
            self.name2cnt[key] = calls + 1

    def dumpkvs(self) -> Dict[Any, Any]:
        """Write the row to every format, return it, and begin the next."""
        with self._lock():
            # Keys are popped one by one, so that another thread's new key waits for the next row.
            keys = list(self.name2val)
            row = dict(zip(keys, map(self.name2val.pop, keys)))
            counts = dict(self.name2cnt)
            self.name2cnt.clear()
            self._item_counts.clear()
            if self.comm is not None:
                row = averaging.over_ranks(self.comm, row, counts)
            if row or self.level == DISABLED:
                self._state.expects_rows = False
            if self.level != DISABLED:
                self._state.ensure_open(self)
                self._to_formats("writekvs", NumberRow(row) if is_number_row(row) else row)
            return row

    def log(self, *args: Any, level: int = INFO) -> None:
        """Write a message to the formats that take one, unless the logger's level is higher."""
        if self.level <= level:
            with self._lock():
                self._to_formats("writeseq", _Words(map(str, args), level))

    def _to_formats(self, method: str, content: Any) -> None:
        """Write to every format, even if one fails, and then raise the first failure."""
        failures = []
        for output in self.output_formats:
            write = getattr(output, method, None)
            if write is not None:
                can_share = getattr(write, "__func__", None) in _readers
                try:
                    write(content if can_share else content.copy())
                except Exception as error:
                    failures.append(error)
        if failures:
            raise failures[0]

    def set_level(self, level: int) -> None:
        """Hide messages below `level`. DISABLED also stops rows from being written."""
        self.level = level

    def set_comm(self, comm: Any) -> None:
        """Average each row over this mpi4py communicator, or over none."""
        self.comm = comm

    def get_dir(self) -> Optional[str]:
        """The run's folder."""
        return self.dir

    def close(self) -> None:
        """Close every format, and warn of values that were never dumped."""
        for output in self.output_formats:
            if hasattr(output, "close"):
                output.close()
        self._state.warn_of_unwritten()

    def __getstate__(self) -> Dict[str, Any]:
        return without(vars(self), "_state", "_lock")

    def __setstate__(self, state: Dict[str, Any]) -> None:
        vars(self).update(released.logger(state))
        self._state = RunState(self.name2val, self.dir)
        self._lock = self._state.lock


def state_of(logger: Logger) -> "RunState":
    """The logger's internal state. This is a function so that it stays out of the public API."""
    return logger._state  # noqa: SLF001


class _Words(List[str]):
    """What `writeseq` gets: a list, which also tells the message's level."""

    def __init__(self, words: Iterable[str], level: int) -> None:
        super().__init__(words)
        self.level = level

    def copy(self) -> "_Words":
        return _Words(self, self.level)


class RunState:
    """What `configure` and the exit handler know of a logger. It must not keep the logger alive."""

    def __init__(self, pending: Dict[Any, Any], folder: Optional[str]) -> None:
        self.lock = ProcessLock()
        self.suffix: Optional[str] = None  # The file names' suffix, if `configure` chose them.
        # This is set while opening the files is put off until the first row.
        self.open_files: Optional[Callable[[Logger], None]] = None
        self.expects_rows = False
        self._pending = pending
        self._pid = os.getpid()
        self._who = "the logger" if folder is None else f"the logger for {folder}"

    def ensure_open(self, logger: Logger) -> None:
        """Open the run's files, if that was put off until the first row."""
        if self.open_files is None:
            return
        with self.lock():
            if self.open_files is not None:  # Another thread may have come first.
                self.open_files(logger)
                self.open_files = None

    def warn_of_unwritten(self) -> None:
        if self._pid != os.getpid():  # A forked child has only a copy of what is pending.
            return
        self._pid = -1
        if errors.program_is_failing():
            return
        if self._pending:
            keys = [repr(key) for key in self._pending]
            shown = ", ".join(keys[:5]) + (f" and {len(keys) - 5} more" if len(keys) > 5 else "")
            errors.warn(f"{self._who} ends without having written {shown}; call dumpkvs()")
        elif self.expects_rows:
            errors.warn(f"{self._who} ends with nothing dumped; call logkv(), then dumpkvs()")


serve_lost_names(__name__)
