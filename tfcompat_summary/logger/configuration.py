"""From arguments and environment variables to the current Logger."""

import contextlib
import os
import sys
from typing import Any, Dict, Iterable, Iterator, List, NamedTuple, Optional, Union

from .. import earlier_runs, locks, paths, ranks
from ..errors import warn
from ..extras import require
from ..terminal import emit, printable
from .absl_format import AbslOutputFormat
from .core import Logger
from .formats import (
    CSVOutputFormat,
    HumanOutputFormat,
    JSONOutputFormat,
    TensorBoardOutputFormat,
    align_steps,
)

LOG_OUTPUT_FORMATS = ["stdout", "log", "csv"]

FormatNames = Union[None, str, Iterable[str]]


# Each format's class, and the name of what it writes, around the suffix.
_FORMATS: Any = {
    "stdout": (lambda resume: HumanOutputFormat(sys.stdout), None),
    "log": (HumanOutputFormat, "log{}.txt"),
    "csv": (CSVOutputFormat, "progress{}.csv"),
    "json": (JSONOutputFormat, "progress{}.json"),
    "tensorboard": (TensorBoardOutputFormat, "tb{}"),
    "absl": (lambda resume: AbslOutputFormat(), None),
}
_ARGUMENT, _DEFAULT = "the argument", "the default"


class _Setting(NamedTuple):
    value: Any
    origin: str


def get_rank_without_mpi_import() -> int:
    """This process's MPI rank, or 0."""
    return ranks.mpi_rank()


def make_output_format(format: str, ev_dir: paths.PathLike, log_suffix: str = "") -> Any:
    """The format of that name, writing into the folder `ev_dir`."""
    (name,) = _known([format], _ARGUMENT)
    folder = paths.local_path(ev_dir)
    targets = _targets([name], folder, log_suffix)
    if not earlier_runs.is_live(targets):
        earlier_runs.set_aside(targets)
    return _open(name, folder, log_suffix, resume=False)


def configure(
    dir: Optional[paths.PathLike] = None,
    format_strs: FormatNames = None,
    comm: Any = None,
    log_suffix: str = "",
    resume: bool = False,
) -> None:
    """Start a run, and say where it goes.

    Args:
        dir: The folder; else `OPENAI_LOGDIR`, else a new temporary one. The files of an
            earlier run there are renamed. Those of a live one are left alone.
        format_strs: Any of stdout, log, csv, json, tensorboard and absl; else
            `OPENAI_LOG_FORMAT` (`OPENAI_LOG_FORMAT_MPI` on MPI ranks above 0).
        comm: An mpi4py communicator, over which each row is averaged.
        log_suffix: Goes into the file names, as in `progress<suffix>.csv`.
        resume: Go on with the earlier run's files, rows and steps.
    """
    _start(dir, format_strs, comm, log_suffix, resume, replaces=[Logger.CURRENT, Logger.DEFAULT])


@contextlib.contextmanager
def scoped_configure(
    dir: Optional[paths.PathLike] = None, format_strs: FormatNames = None, comm: Any = None
) -> Iterator[None]:
    """As `configure`, for the length of a `with` block."""
    outer = Logger.CURRENT
    inner = _start(dir, format_strs, comm)
    try:
        yield
    finally:
        Logger.CURRENT = outer
        inner.close()


def get_current() -> Logger:
    """The current Logger, configured from the environment if there is none yet."""
    if Logger.CURRENT is None:
        Logger.DEFAULT = _start(None, None, lazy=True)
        return Logger.DEFAULT
    return Logger.CURRENT


def reset() -> None:
    """Close the current Logger, and go back to the one from before `configure`."""
    current = Logger.CURRENT
    if current is not None and current is not Logger.DEFAULT:
        Logger.CURRENT = Logger.DEFAULT
        current.close()
        if Logger.DEFAULT is not None:
            Logger.DEFAULT.log("Reset logger")


def _start(
    dir: Optional[paths.PathLike],
    format_strs: FormatNames,
    comm: Any = None,
    suffix: str = "",
    resume: bool = False,
    replaces: Iterable[Optional[Logger]] = (),
    lazy: bool = False,
) -> Logger:
    # Some launchers set neither of baselines' variables, and only the communicator knows.
    rank = ranks.mpi_rank(default=getattr(comm, "rank", 0))
    folder, formats = _choose_folder(dir), _choose_formats(format_strs, rank)
    wanted_suffix = suffix = suffix + (f"-rank{rank:03d}" if rank else "")
    os.makedirs(folder.value, exist_ok=True)
    for old in replaces:
        _close_if_in_the_way(old, folder.value, suffix, resume)

    notes = []
    with locks.one_at_a_time(folder.value):
        # In doubt, a logger that nobody asked for assumes that it is a live run's child.
        while earlier_runs.is_live(_targets(formats.value, folder.value, suffix), if_unknown=lazy):
            suffix += f"-pid{os.getpid()}"
        if suffix != wanted_suffix:
            notes.append(f"Another logger is writing there, so these names end in {suffix}")
            if resume:
                warn(f"cannot resume the run in {folder.value}: another logger is writing to it")
        moved = {} if resume else _set_aside(formats.value, folder.value, suffix)
        if moved:
            names = ", ".join(map(os.path.basename, moved.values()))
            notes.append(f"The earlier run is kept as {names}")
        outputs = [_open(name, folder.value, suffix, resume) for name in formats.value]
    if resume:
        align_steps(outputs)

    logger = Logger.CURRENT = Logger(folder.value, outputs, comm)
    logger._suffix, logger._set_aside = suffix, moved
    asked_for = not lazy or (folder.origin, formats.origin) != (_DEFAULT, _DEFAULT)
    is_main = rank == 0 and suffix == wanted_suffix
    logger._ending.expects_rows = bool(outputs) and asked_for and is_main
    for output in outputs:
        if isinstance(output, TensorBoardOutputFormat):
            output.writer._allow_empty()
    _announce(logger, folder, formats, notes, to_terminal=is_main)
    return logger


def _set_aside(formats: List[str], folder: str, suffix: str) -> Dict[str, str]:
    """If an earlier run is in the way, all of it goes, or its `tb/` would seem new."""
    if not any(map(earlier_runs.holds_anything, _targets(formats, folder, suffix))):
        return {}
    ended = [
        path for path in _targets(_FORMATS, folder, suffix) if not earlier_runs.is_live([path])
    ]
    return earlier_runs.set_aside(ended)


def _close_if_in_the_way(old: Optional[Logger], folder: str, suffix: str, resume: bool) -> None:
    if old is None or (old.dir, old._suffix) != (folder, suffix):
        return
    old._ending.expects_rows = False
    old._suffix = None
    if old is Logger.DEFAULT:
        Logger.DEFAULT = None
    if old is Logger.CURRENT:
        Logger.CURRENT = None
    for output in old.output_formats:
        if isinstance(output, TensorBoardOutputFormat):
            output.writer._end()  # If the folder was cleared for the new run, it stays clear.
    old.close()
    if resume:  # A mere message before `configure` must not cost the run its past.
        for path, aside in old._set_aside.items():
            earlier_runs.bring_back(path, aside)


def _choose_folder(argument: Optional[paths.PathLike]) -> _Setting:
    if argument is not None:
        return _Setting(paths.local_path(argument), _ARGUMENT)
    if os.environ.get("OPENAI_LOGDIR"):
        return _Setting(
            paths.local_path(os.environ["OPENAI_LOGDIR"]), "the environment, OPENAI_LOGDIR"
        )
    import datetime
    import tempfile

    name = f"openai-{datetime.datetime.now():%Y-%m-%d-%H-%M-%S-%f}"
    return _Setting(os.path.join(tempfile.gettempdir(), name), _DEFAULT)


def _choose_formats(argument: FormatNames, rank: int) -> _Setting:
    variable = "OPENAI_LOG_FORMAT_MPI" if rank else "OPENAI_LOG_FORMAT"
    if argument is not None:
        names, origin = argument, _ARGUMENT
    elif variable in os.environ:
        names, origin = os.environ[variable], f"the environment, {variable}"
    else:  # Read through the package, where users assign to it.
        names, origin = ["log"] if rank else sys.modules[__package__].LOG_OUTPUT_FORMATS, _DEFAULT
    return _Setting(_known(names.split(",") if isinstance(names, str) else names, origin), origin)


def _known(names: Iterable[str], origin: str) -> List[str]:
    cleaned = list(dict.fromkeys(filter(None, (name.strip().lower() for name in names if name))))
    for name in cleaned:
        if name not in _FORMATS:
            raise ValueError(
                f"unknown format {name!r} (from {origin}); choose from {', '.join(_FORMATS)}"
            )
    if "absl" in cleaned:
        require("absl")  # Fail before any file is touched.
    return cleaned


def _targets(names: Iterable[str], folder: str, suffix: str) -> List[str]:
    patterns = filter(None, (_FORMATS[name][1] for name in names))
    return [os.path.join(folder, pattern.format(suffix)) for pattern in patterns]


def _open(name: str, folder: str, suffix: str, resume: bool) -> Any:
    return _FORMATS[name][0](*_targets([name], folder, suffix), resume=resume)


def _announce(
    logger: Logger, folder: _Setting, formats: _Setting, notes: List[str], to_terminal: bool
) -> None:
    if not formats.value:
        return
    summary = (
        f"Folder from {folder.origin}; formats {', '.join(formats.value)} from {formats.origin}"
    )
    if "tensorboard" not in formats.value:
        summary += "; TensorBoard output is off"
    for line in (f"Logging to {printable(folder.value)}", summary, *notes):
        logger.log(line)
        if to_terminal and {"stdout", "absl"}.isdisjoint(formats.value) and sys.stderr is not None:
            emit(sys.stderr, line + "\n")
