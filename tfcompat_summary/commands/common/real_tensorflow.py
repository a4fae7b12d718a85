"""What `run --tf` and `matrix --run` share: the options for an environment, and entering one."""

import argparse
import contextlib
import os
import re
import signal
import sys
from typing import TYPE_CHECKING, Callable, Dict, Iterator, List, Optional, Tuple

from ...environment.quirks import is_tf1_version
from .output import complain, report, say

if TYPE_CHECKING:
    from ...venvs.recipe import Recipe
    from ...venvs.store import Environment

_ONLY_WITH_TF = ("packages", "requirements", "as_of", "gpu", "print_requirements")
_SWITCHES_OF_PATCH = ("v1", "no_v1", "replace_logger", "replace_writers")
# Unlike `-m`, this lets no module in the working folder hide one of Python's from us.
_OUR_COMMAND = (
    "import sys; sys.path[:] = filter(None, sys.path); "
    "from tfcompat_summary.cli import main; sys.exit(main())"
)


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
    add = group.add_argument
    add(
        "--tf",
        metavar="VERSION",
        help="such as 1.15, or auto for the one of the program's day; "
        "its environment is made once, and kept",
    )
    add_requirement_options(group)
    add("--as-of", metavar="DATE", help="take the packages of this day, such as 2018-06-30")
    add("--gpu", action="store_true", help="take the CUDA build, from TensorFlow 2.15 on")
    add(
        "--print-requirements",
        action="store_true",
        help="print the environment as a requirements file, and run nothing",
    )


def enter(
    args: argparse.Namespace, command: List[str], patched: Callable[[], Dict[str, str]]
) -> Tuple[List[str], Dict[str, str]]:
    """Return the command and the variables that run it in the environment of --tf, if any.

    `patched` returns this process's variables, with those that turn on the patch.
    """
    if args.tf is None:
        return command, patched()
    environment = provide(args, command)
    program = environment.python if command[0] == sys.executable else command[0]
    environment.refuse_foreign_script(program)
    command, variables = [program, *command[1:]], patched()
    if args.keras is not None or not is_tf1_version(environment.cell.tensorflow):
        # What the program needs depends on what is installed, so `run` starts again inside the
        # environment, and decides there.
        command, variables = [*run_inside(environment, args), "--", *command], dict(os.environ)
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(variables):
        variables = {"MPLBACKEND": "agg", **variables}  # Before 3.0, matplotlib would fail instead.
    return command, environment.activated(variables)


def refuse_stray_options(args: argparse.Namespace) -> None:
    if args.tf is None and any(getattr(args, name) for name in _ONLY_WITH_TF):
        raise ValueError("--with, -r, --as-of, --gpu and --print-requirements need --tf too")


def flags(args: argparse.Namespace) -> List[str]:
    """Return the options of the patch, as they were typed."""
    words = [f"--{name.replace('_', '-')}" for name in _SWITCHES_OF_PATCH if getattr(args, name)]
    return [*words, "--keras", args.keras] if args.keras else words


def run_inside(environment: "Environment", args: argparse.Namespace) -> List[str]:
    """Return the words that start `run` in the environment, with the options of the patch."""
    return [environment.python, "-c", _OUR_COMMAND, "run", *flags(args)]


def provide(args: argparse.Namespace, command: List[str]) -> "Environment":
    """Return the environment of --tf for a command, and make it first if need be."""
    recipe = _recipe(args, command)
    environment = recipe.environment()
    # A notebook's `!` line inherits this back end, which belongs to the notebook's own Python.
    if os.environ.get("MPLBACKEND", "").endswith("inline"):
        del os.environ["MPLBACKEND"]
    for folder in environment.foreign_folders(os.environ):
        complain("note", f"{folder} is left out of PYTHONPATH: its packages are another Python's")
    if environment.is_ready():
        return environment
    from ...venvs import making

    with stopping_cleanly():
        return making.provide(recipe, report)


def print_requirements(args: argparse.Namespace, command: List[str]) -> None:
    from ...venvs import making

    recipe = _recipe(args, command)
    with stopping_cleanly():
        lines = making.requirements_of(recipe, report)
    as_of = f", as of {recipe.days[0]}" if recipe.days else ""
    say(f"# For Python {recipe.cell.python}{as_of}. Install with: pip install --no-deps -r FILE")
    for line in lines:
        say(line)


def _recipe(args: argparse.Namespace, command: List[str]) -> "Recipe":
    # These are imported here, so that a `run` without --tf does not pay for them.
    from ...environment.cells import select_one
    from ...venvs.recipe import Recipe

    as_of = args.as_of and _day(args.as_of)
    if args.tf.lower() == "auto":
        recipe = _planned(args, command, as_of)
    else:
        cell = select_one(args.tf)
        # A cell to which nothing is added stays as it has been proved.
        day = as_of or (cell.last_day if args.packages or args.requirements else None)
        recipe = Recipe(cell, args.packages, args.requirements, days=[day] if day else [])
    recipe = recipe._replace(gpu=args.gpu)
    for warning in recipe.warnings():
        complain("warning", warning)
    return recipe


def _planned(args: argparse.Namespace, command: List[str], as_of: Optional[str]) -> "Recipe":
    from ...environment.cells import CELLS, select_one
    from ...legacy.catalogue import KERAS_2_2, V1
    from ...legacy.catalogue.options import BY_KERAS_VERSION
    from ...venvs.auto.keeping import plan_for
    from ...venvs.auto.plans import Request
    from ...venvs.recipe import Recipe

    option = BY_KERAS_VERSION.get(args.keras)
    option = V1 if args.v1 and option != KERAS_2_2 else option
    given = Recipe(CELLS[-1], args.packages, args.requirements)
    plan = plan_for(Request(_up_to_program(command), as_of, option, given.lines()))
    for note in plan.notes:
        complain("note", note)
    if plan.folders:
        inherited = filter(None, [os.environ.get("PYTHONPATH")])
        os.environ["PYTHONPATH"] = os.pathsep.join([*inherited, *plan.folders])
    return given._replace(cell=select_one(plan.release), days=plan.days, inferred=plan.wishes)


def _up_to_program(command: List[str]) -> List[str]:
    """Leave out the program's own arguments, so that each run of a sweep finds the same plan."""
    if command[:1] != [sys.executable]:
        return command
    return command[: 3 if command[1:2] == ["-m"] else 2]


def _day(text: str) -> str:
    """Return a day as 2018-06-30. A month or a year stands for its last day."""
    import calendar
    import datetime

    match = re.fullmatch(r"(\d{4})(?:[-/.]?(\d\d?)(?:[-/.]?(\d\d?))?)?(?:[T ].*)?", text.strip())
    if match:
        year, month = int(match.group(1)), int(match.group(2) or 12)
        with contextlib.suppress(ValueError):
            day = int(match.group(3) or calendar.monthrange(year, month)[1])
            return datetime.date(year, month, day).isoformat()
    raise ValueError(f"--as-of needs a day with the year first, such as 2018-06-30, not {text!r}")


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
