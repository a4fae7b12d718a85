"""What `run --tf` and `matrix --run` share: the options for an environment, and entering one."""

import argparse
import contextlib
import os
import signal
import sys
from typing import TYPE_CHECKING, Dict, Iterator, List, Tuple

from ...environment.quirks import is_tf1_version
from .output import report

if TYPE_CHECKING:
    from ...venvs.store import Environment


def add_requirement_options(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--with",
        dest="packages",
        action="append",
        default=[],
        metavar="PACKAGE",
        help="install this too, under the pins of that TensorFlow; may be repeated",
    )
    parser.add_argument(
        "-r",
        "--requirements",
        action="append",
        default=[],
        metavar="FILE",
        help="the same for all that a requirements file lists",
    )


def add_run_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("on a real TensorFlow of your choice")
    group.add_argument(
        "--tf", metavar="VERSION", help="such as 1.15; its environment is made once, and kept"
    )
    add_requirement_options(group)


def enter(
    args: argparse.Namespace, command: List[str], variables: Dict[str, str]
) -> Tuple[List[str], Dict[str, str]]:
    """Return the command and the variables that run it in the environment of --tf, if any."""
    if args.tf is None:
        refuse_options_of_tf(args)
        return command, variables
    environment = provide(args, command)
    program = environment.python if command[0] == sys.executable else command[0]
    environment.refuse_foreign_script(program)
    command = [program, *command[1:]]
    if args.keras is None and is_tf1_version(environment.cell.tensorflow):
        return command, environment.activated(variables)
    # What the program needs depends on what is installed, so `run` starts again inside the
    # environment, and decides there.
    return [*run_inside(environment, args), "--", *command], environment.activated(os.environ)


def refuse_options_of_tf(args: argparse.Namespace) -> None:
    if args.packages or args.requirements:
        raise ValueError("--with and -r add to the environment of --tf; give that too")


def flags(args: argparse.Namespace) -> List[str]:
    """Return the options of the patch, as they were typed."""
    switches = [name for name, value in vars(args).items() if value is True and name != "m"]
    words = [f"--{name.replace('_', '-')}" for name in switches]
    return [*words, "--keras", args.keras] if args.keras else words


def run_inside(environment: "Environment", args: argparse.Namespace) -> List[str]:
    return [str(environment.folder / "bin" / "tfcompat-summary"), "run", *flags(args)]


def provide(args: argparse.Namespace, command: List[str]) -> "Environment":
    # These are imported here, so that a `run` without --tf does not pay for them.
    from ...environment.cells import select_one
    from ...venvs.recipe import Recipe

    recipe = Recipe(select_one(args.tf), args.packages, args.requirements)
    environment = recipe.environment()
    if environment.is_ready():
        return environment
    from ...venvs import making

    with stopping_cleanly():
        return making.provide(recipe, report)


@contextlib.contextmanager
def stopping_cleanly() -> Iterator[None]:
    """At a signal, end our child processes and raise SystemExit, so that cleanup code runs."""

    def stop(number: int, _: object) -> None:
        import psutil

        for child in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                child.terminate()
        sys.exit(128 + number)

    with contextlib.ExitStack() as handlers:
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            # A signal that is ignored, as SIGHUP is under nohup, stays ignored.
            if number and signal.getsignal(number) != signal.SIG_IGN:
                previous = signal.signal(number, stop)
                handlers.callback(signal.signal, number, previous)
        yield
