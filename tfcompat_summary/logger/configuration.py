"""From arguments and environment variables to the current Logger."""

import contextlib
import os
import sys
from typing import Any, Iterable, Iterator, List, NamedTuple, Optional, Union

from ..environment import ranks
from ..environment.optional import require
from ..system import paths
from ..system.terminal import emit, printable
from ..tables.write.growing import local_path
from ..writer import run_writer_of
from . import files
from .core import Logger, also_spelled, state_of
from .formats import HumanOutputFormat
from .tensorboard_format import TensorBoardOutputFormat

LOG_OUTPUT_FORMATS = ["stdout", "log", "csv"]

FormatNames = Union[None, str, Iterable[str]]

_ARGUMENT = "the argument"
_DEFAULT = "the default"


class _Setting(NamedTuple):
    value: Any
    origin: str


def get_rank_without_mpi_import() -> int:
    """This process's MPI rank, or 0."""
    return ranks.mpi_rank()


@also_spelled("format", "_format")
def make_output_format(format: str, ev_dir: paths.PathLike, log_suffix: str = "") -> Any:
    """The format of that name, writing into the folder `ev_dir`."""
    (name,) = _known([format], _ARGUMENT)
    return files.open_one(name, local_path(ev_dir), log_suffix)


def configure(
    dir: Optional[paths.PathLike] = None,
    format_strs: FormatNames = None,
    comm: Any = None,
    log_suffix: str = "",
    resume: bool = False,
    *,
    step_key: Optional[str] = None,
    folder: Optional[paths.PathLike] = None,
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
        step_key: The key whose value is TensorBoard's step; else `TFCOMPAT_SUMMARY_STEP_KEY`,
            else the rows are counted. A row without the key keeps the last step.
        folder: stable-baselines' name for `dir`.
    """
    if dir is not None and folder is not None:
        raise TypeError(f"dir is {dir} and folder is {folder}; give only one")
    replaced = [Logger.CURRENT, Logger.DEFAULT]
    logger = _start(folder if dir is None else dir, format_strs, comm, log_suffix, resume, replaced)
    for output in logger.output_formats:
        if step_key is not None and isinstance(output, TensorBoardOutputFormat):
            output.step_key = step_key


@also_spelled("dir", "folder")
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


ScopedConfigure = scoped_configure


def get_current() -> Logger:
    """The current Logger, configured from the environment if there is none yet."""
    if Logger.CURRENT is None:
        Logger.DEFAULT = _start(dir=None, format_strs=None, lazy=True)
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
    """Make a new current Logger. It is `lazy` if the program has not called `configure`."""
    # Some launchers set neither of baselines' variables, and only the communicator knows.
    rank = ranks.mpi_rank(default=getattr(comm, "rank", 0))
    folder = _choose_folder(dir)
    formats = _choose_formats(format_strs, rank)
    suffix += f"-rank{rank:03d}" if rank else ""
    os.makedirs(folder.value, exist_ok=True)
    for old in replaces:
        _close_if_in_the_way(old, folder.value, suffix)

    place = formats.value, folder.value, suffix
    # An unconfigured logger renames an earlier run's files only at its first row. So a program may
    # log a message, and still call `configure(resume=True)` afterwards.
    waits = lazy and files.holds_ended_run(*place)
    opened = files.open_for_messages(*place) if waits else files.open_run(*place, resume, lazy)
    logger = Logger.CURRENT = Logger(folder.value, list(opened.outputs), comm)
    state = state_of(logger)
    state.suffix = opened.suffix
    asked_for = not lazy or (folder.origin, formats.origin) != (_DEFAULT, _DEFAULT)
    is_main = rank == 0 and opened.suffix == suffix
    state.expects_rows = bool(formats.value) and asked_for and is_main
    to_stderr = is_main and {"stdout", "absl"}.isdisjoint(formats.value)
    _say(logger, [*_announcement(folder, formats), *opened.notes], to_stderr)

    def open_files(waiting: Logger) -> None:
        for output in opened.outputs:
            if isinstance(output, HumanOutputFormat):
                output.close()
        run = files.open_run(*place, resume=False, lazy=True)
        users_own = [output for output in waiting.output_formats if output not in opened.outputs]
        waiting.output_formats[:] = run.outputs + users_own
        state.suffix = run.suffix
        _say(waiting, run.notes, to_stderr)

    state.open_files = open_files if waits else None
    return logger


def _close_if_in_the_way(old: Optional[Logger], folder: str, suffix: str) -> None:
    """Close an earlier logger of this process if it writes the files that the new one wants."""
    if old is None or (old.dir, state_of(old).suffix) != (folder, suffix):
        return
    state_of(old).expects_rows = False
    state_of(old).suffix = None
    if old is Logger.DEFAULT:
        Logger.DEFAULT = None
    if old is Logger.CURRENT:
        Logger.CURRENT = None
    for output in old.output_formats:
        if isinstance(output, TensorBoardOutputFormat):
            run_writer_of(output.writer).end()  # Unlike close, this restores no deleted file.
    old.close()


def _choose_folder(argument: Optional[paths.PathLike]) -> _Setting:
    if argument is not None:
        return _Setting(local_path(argument), _ARGUMENT)
    variable = os.environ.get("OPENAI_LOGDIR")
    if variable:
        return _Setting(local_path(variable), "the environment, OPENAI_LOGDIR")
    import datetime
    import tempfile

    name = f"openai-{datetime.datetime.now():%Y-%m-%d-%H-%M-%S-%f}"
    return _Setting(os.path.join(tempfile.gettempdir(), name), _DEFAULT)


def _choose_formats(argument: FormatNames, rank: int) -> _Setting:
    variable = "OPENAI_LOG_FORMAT_MPI" if rank else "OPENAI_LOG_FORMAT"
    if argument is not None:
        names = argument
        origin = _ARGUMENT
    elif variable in os.environ:
        names = os.environ[variable]
        origin = f"the environment, {variable}"
    else:  # Users assign to the package's attribute, so it is read from there.
        names = ["log"] if rank else sys.modules[__package__].LOG_OUTPUT_FORMATS
        origin = _DEFAULT
    return _Setting(_known(names.split(",") if isinstance(names, str) else names, origin), origin)


def _known(names: Iterable[str], origin: str) -> List[str]:
    cleaned = list(dict.fromkeys(filter(None, (name.strip().lower() for name in names if name))))
    for name in cleaned:
        if name not in files.FORMATS:
            raise ValueError(
                f"unknown format {name!r} (from {origin}); choose from {', '.join(files.FORMATS)}"
            )
    if "absl" in cleaned:
        require("absl")  # Fail before any file is touched.
    return cleaned


def _announcement(folder: _Setting, formats: _Setting) -> List[str]:
    if not formats.value:
        return []
    names = ", ".join(formats.value)
    summary = f"Folder from {folder.origin}; formats {names} from {formats.origin}"
    if "tensorboard" not in formats.value:
        summary += "; TensorBoard output is off"
    return [f"Logging to {printable(folder.value)}", summary]


def _say(logger: Logger, lines: List[str], to_stderr: bool) -> None:
    for line in lines:
        logger.log(line)
        if to_stderr and sys.stderr is not None:
            emit(sys.stderr, line + "\n")
