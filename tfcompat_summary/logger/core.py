"""The Logger, which collects a row and hands it to the output formats."""

import collections
import os
from typing import Any, Callable, DefaultDict, Dict, Iterable, List, Optional

from .. import errors
from ..system.processes import ProcessLock, at_end
from ..values import NUMBER_TYPES, to_float, to_real_array
from . import averaging

DEBUG, INFO, WARN, ERROR, DISABLED = 10, 20, 30, 40, 50


class Logger:
    """The functions of this module work on `Logger.CURRENT`, which `configure` sets."""

    DEFAULT: Optional["Logger"] = None
    CURRENT: Optional["Logger"] = None

    def __init__(self, dir: Optional[str], output_formats: List[Any], comm: Any = None) -> None:
        self.name2val: DefaultDict[Any, Any] = collections.defaultdict(float)
        self.name2cnt: DefaultDict[Any, int] = collections.defaultdict(int)
        self.level = INFO
        self.dir = dir
        self.output_formats = output_formats
        self.comm = comm
        self._lock = ProcessLock()
        self._suffix: Optional[str] = None  # of its file names, if `configure` made it
        self._begin: Optional[Callable[[Logger], None]] = None  # if the run's files still wait
        self._ending = _Ending(self.name2val, dir)
        at_end(self, self._ending.report)

    def logkv(self, key: Any, val: Any) -> None:
        self.name2val[key] = val

    def logkv_mean(self, key: Any, val: Any) -> None:
        if val is None:
            self.name2val.setdefault(key, None)
            return
        if type(val) in NUMBER_TYPES or not _is_vector(val):
            val = to_float(str(key), val)
        else:
            val = to_real_array(str(key), val).astype(float)
        with self._lock():
            count = self.name2cnt[key]
            if count:
                val = self.name2val[key] * (count / (count + 1)) + val / (count + 1)
            self.name2val[key], self.name2cnt[key] = val, count + 1

    def dumpkvs(self) -> Dict[Any, Any]:
        with self._lock():
            # Key by key, so that what another thread logs meanwhile waits for the next row.
            row = {key: self.name2val.pop(key) for key in list(self.name2val)}
            counts = self.name2cnt.copy()
            self.name2cnt.clear()
            if self.comm is not None:
                row = averaging.over_ranks(self.comm, row, counts)
            if self.level == DISABLED:
                self._ending.expects_rows = False
                return row
            if row:
                self._ending.expects_rows = False
            self._stop_waiting()
            self._to_formats("writekvs", row)
            return row

    def log(self, *args: Any, level: int = INFO) -> None:
        if self.level <= level:
            with self._lock():
                self._to_formats("writeseq", _Words(map(str, args), level))

    def _stop_waiting(self) -> None:
        if self._begin is not None:
            self._begin(self)
            self._begin = None

    def _to_formats(self, method: str, content: Any) -> None:
        """One format's failure, a closed pipe say, does not cost the others their copy."""
        failures = []
        for output in self.output_formats:
            write = getattr(output, method, None)
            if write is not None:
                try:
                    write(content.copy())
                except Exception as error:
                    failures.append(error)
        if failures:
            raise failures[0]

    def set_level(self, level: int) -> None:
        self.level = level

    def set_comm(self, comm: Any) -> None:
        self.comm = comm

    def get_dir(self) -> Optional[str]:
        return self.dir

    def close(self) -> None:
        for output in self.output_formats:
            if hasattr(output, "close"):
                output.close()
        self._ending.report()


class _Words(List[str]):
    """What `writeseq` gets: a list, which also tells the message's level."""

    def __init__(self, words: Iterable[str], level: int) -> None:
        super().__init__(words)
        self.level = level

    def copy(self) -> "_Words":
        return _Words(self, self.level)


def _is_vector(value: Any) -> bool:
    return isinstance(value, (list, tuple)) or any(n != 1 for n in getattr(value, "shape", ()))


class _Ending:
    """The last word on a logger, which must not keep the logger alive."""

    def __init__(self, pending: Dict[Any, Any], folder: Optional[str]) -> None:
        self.expects_rows = False
        self._pending, self._pid = pending, os.getpid()
        self._who = "the logger" if folder is None else f"the logger for {folder}"

    def report(self) -> None:
        if self._pid != os.getpid():  # A forked child has only a copy of what is pending.
            return
        self._pid = -1
        if self._pending:
            keys = [repr(key) for key in self._pending]
            shown = ", ".join(keys[:5]) + (f" and {len(keys) - 5} more" if len(keys) > 5 else "")
            errors.warn(f"{self._who} ends without having written {shown}; call dumpkvs()")
        elif self.expects_rows:
            errors.warn(f"{self._who} ends with nothing dumped; call logkv(), then dumpkvs()")
