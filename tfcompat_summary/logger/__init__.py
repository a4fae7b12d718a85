"""A replacement for `baselines.logger`, with the same names, variables and files.

from tfcompat_summary import logger

logger.configure("runs/a", ["stdout", "csv", "tensorboard"])
logger.logkv("reward", 1.5)
logger.dumpkvs()
"""

import contextlib
import time
from typing import Any, Dict, Iterator, Mapping, Optional

from ..writer import SummaryWriter
from .configuration import (
    LOG_OUTPUT_FORMATS,
    ScopedConfigure,
    configure,
    get_current,
    get_rank_without_mpi_import,
    make_output_format,
    reset,
    scoped_configure,
)
from .core import DEBUG, DISABLED, ERROR, INFO, WARN, Logger, also_spelled, state_of
from .dataframes import read_csv, read_json, read_tb
from .formats import (
    CSVOutputFormat,
    HumanOutputFormat,
    JSONOutputFormat,
    KVWriter,
    SeqWriter,
)
from .installing import install
from .tensorboard_format import TensorBoardOutputFormat, next_step

__all__ = [
    "DEBUG",
    "DISABLED",
    "ERROR",
    "INFO",
    "LOG_OUTPUT_FORMATS",
    "WARN",
    "CSVOutputFormat",
    "HumanOutputFormat",
    "JSONOutputFormat",
    "KVWriter",
    "Logger",
    "ProfileKV",
    "ScopedConfigure",
    "SeqWriter",
    "TensorBoardOutputFormat",
    "configure",
    "debug",
    "dump_tabular",
    "dumpkvs",
    "error",
    "get_current",
    "get_dir",
    "get_level",
    "get_rank_without_mpi_import",
    "get_step",
    "get_summary_writer",
    "getkvs",
    "info",
    "install",
    "log",
    "logkv",
    "logkv_mean",
    "logkvs",
    "make_output_format",
    "profile",
    "profile_kv",
    "read_csv",
    "read_json",
    "read_tb",
    "record_tabular",
    "reset",
    "scoped_configure",
    "set_comm",
    "set_level",
    "warn",
]


def logkv(key: Any, val: Any) -> None:
    """Set a value of the next row. The last one for a key counts."""
    (Logger.CURRENT or get_current()).logkv(key, val)


def logkv_mean(key: Any, val: Any) -> None:
    """As `logkv`, but the row gets the mean of all values for the key."""
    get_current().logkv_mean(key, val)


@also_spelled("d", "key_values")
def logkvs(d: Mapping[Any, Any]) -> None:
    """`logkv` for each item."""
    logger = get_current()
    for key, value in d.items():
        logger.logkv(key, value)


def dumpkvs() -> Dict[Any, Any]:
    """Write the row to every format, return it, and begin the next."""
    return get_current().dumpkvs()


def getkvs() -> Dict[Any, Any]:
    """The row so far."""
    return get_current().name2val


record_tabular = logkv
dump_tabular = dumpkvs


def log(*args: Any, level: int = INFO) -> None:
    """Write a message to the stdout and log formats, unless the logger's level is higher."""
    get_current().log(*args, level=level)


def debug(*args: Any) -> None:
    """Write a message at the level DEBUG."""
    log(*args, level=DEBUG)


def info(*args: Any) -> None:
    """Write a message at the level INFO."""
    log(*args, level=INFO)


def warn(*args: Any) -> None:
    """Write a message at the level WARN."""
    log(*args, level=WARN)


def error(*args: Any) -> None:
    """Write a message at the level ERROR."""
    log(*args, level=ERROR)


def set_level(level: int) -> None:
    """Hide messages below `level`. DISABLED also stops rows from being written."""
    get_current().set_level(level)


def get_level() -> int:
    """The level below which messages are hidden."""
    return get_current().level


def set_comm(comm: Any) -> None:
    """Average each row over this mpi4py communicator, or over none."""
    get_current().set_comm(comm)


def get_dir() -> Optional[str]:
    """The absolute path of the run's folder."""
    return get_current().get_dir()


def _tensorboard() -> TensorBoardOutputFormat:
    logger = get_current()
    state_of(logger).ensure_open(logger)
    for output in logger.output_formats:
        if isinstance(output, TensorBoardOutputFormat):
            return output
    raise RuntimeError("TensorBoard output is off; add tensorboard to the logger's formats")


def get_summary_writer() -> SummaryWriter:
    """The writer behind the tensorboard format, for putting more into the same run."""
    return _tensorboard().writer


def get_step() -> int:
    """The TensorBoard step that the next `dumpkvs` will get, going by the row so far."""
    return next_step(_tensorboard(), getkvs())


@contextlib.contextmanager
def profile_kv(scopename: str) -> Iterator[None]:
    """Add the seconds that a `with` block takes to the row's `wait_<scopename>`."""
    start = time.perf_counter()
    try:
        yield
    finally:
        getkvs()[f"wait_{scopename}"] += time.perf_counter() - start


class ProfileKV:
    """`profile_kv` under its older name, and usable more than once."""

    @also_spelled("n", "name")
    def __init__(self, n: str) -> None:
        self._name = n
        self.n = f"wait_{n}"

    def __enter__(self) -> None:
        self._scope = profile_kv(self._name)
        self._scope.__enter__()

    def __exit__(self, *error: Any) -> None:
        self._scope.__exit__(*error)


@also_spelled("n", "name")
def profile(n: str) -> Any:
    """A decorator that runs a function under `profile_kv(n)`."""
    return profile_kv(n)
