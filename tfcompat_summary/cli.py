"""The entry point of `tfcompat-summary`, which hands over to one of `commands`.

The scripts of existing editable installs import `main` from here, so it must not move.
"""

import argparse
import errno
import importlib
import os
import sys
import textwrap
import warnings
from typing import Any, Optional, Sequence

from ._version import __version__
from .commands.common.output import Progress, complain
from .errors import BackendError, SummaryWarning

_COMMANDS = (
    "demo",
    "doctor",
    "run",
    "check",
    "fetch",
    "show",
    "compare",
    "export",
    "convert",
    "matrix",
    "environments",
)


def make_parser(names: Sequence[str] = _COMMANDS) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tfcompat-summary",
        description="TensorBoard logging that works on every TensorFlow, and on none.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in names:
        module = importlib.import_module(f".commands.{name}", __package__)
        text = module.__doc__ or ""
        description, _, example = text.partition("\nExample:")
        command = commands.add_parser(name, help=text.partition("\n")[0])
        # The description is wrapped here, because the example must stay on one line.
        command.formatter_class = argparse.RawDescriptionHelpFormatter
        command.description = textwrap.fill(" ".join(description.split()), 78)
        command.epilog = example and f"example:\n {example}"
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Optional[Sequence[str]] = None) -> int:
    if sys.stdout is None:  # The caller has closed it.
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    argv = sys.argv[1:] if argv is None else argv
    # Importing every command would add 0.1 s to each start of `run`.
    parser = make_parser(argv[:1] if argv and argv[0] in _COMMANDS else _COMMANDS)
    args = parser.parse_args(argv)
    if not hasattr(args, "run"):
        parser.print_help(sys.stderr)
        return 2
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", SummaryWarning)
            warnings.showwarning = _show_warning
            status: int = args.run(args)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except (BackendError, ImportError, OSError, ValueError) as error:
        if _is_closed_pipe(error):
            # Otherwise Python would report the pipe again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        complain("error", error)
        return 2
    finally:
        Progress.clear()


def _is_closed_pipe(error: Exception) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None  # An error with a file name is not about the pipe.
    return isinstance(error, BrokenPipeError)


def _show_warning(message: Any, category: Any, *_: Any, **__: Any) -> None:
    if issubclass(category, SummaryWarning):  # Old TensorFlows print dozens of their own.
        complain("warning", message)
