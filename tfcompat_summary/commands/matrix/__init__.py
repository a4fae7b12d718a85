"""Test your project on several TensorFlows, or print a CI configuration that does.

With --run, the command runs once for each version, in an environment that has the project in
this folder and pytest. --format github and tox print that same job. Without options,
the known versions are listed.

Example: tfcompat-summary matrix --run --tf 1.15,2.15,2.22 -- pytest
"""

import argparse
import collections
import contextlib
import sys
import tempfile
from pathlib import Path
from typing import List

from ...environment.cells import Cell, select
from ...system.terminal import emit
from ...venvs import project
from ...venvs.recipe import Recipe
from ...venvs.trials import CellResult, Trials
from ..common.output import report, say, say_table
from ..common.real_tensorflow import add_requirement_options, stopping_cleanly
from .configurations import CELL_FORMATS, JOB_FORMATS, Job

_LOG_LINES_SHOWN_AT_FAILURE = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    formats = [*JOB_FORMATS, *CELL_FORMATS]
    action.add_argument("--format", choices=formats, help="by default, a table is printed")
    action.add_argument(
        "--run", dest="should_run", action="store_true", help="run COMMAND in each cell"
    )
    parser.add_argument("--tf", metavar="VERSIONS", help='such as 2.4, 1.15,2.22 or ">=1.15,<2.16"')
    group = parser.add_argument_group("with --run, --format github or --format tox")
    add_requirement_options(group)
    group.add_argument("--no-project", action="store_true", help="do not install this folder")
    group.add_argument("command", nargs="*", metavar="COMMAND", help="after --; by default pytest")
    group = parser.add_argument_group("with --run")
    group.add_argument("--jobs", type=int, metavar="N", help="cells to run at once; by default 1")
    group.add_argument("--logs", metavar="FOLDER", help="by default, a new temporary folder")
    group.add_argument("--discard", action="store_true", help="remove each environment after use")


def run(args: argparse.Namespace) -> int:
    cells = select(args.tf)
    job = Job(args.packages, args.requirements, not args.no_project, args.command or ["pytest"])
    if args.should_run:
        with stopping_cleanly():
            return _run_in(cells, job, args)
    if args.jobs is not None or args.logs or args.discard:
        raise ValueError("--jobs, --logs and --discard need --run")
    if args.format in JOB_FORMATS:
        emit(sys.stdout, JOB_FORMATS[args.format](cells, job))
    elif args.command or args.packages or args.requirements or args.no_project:
        raise ValueError("a command and its options need --run, --format github or --format tox")
    elif args.format:
        emit(sys.stdout, CELL_FORMATS[args.format](cells))
    else:
        rows = [(cell.name, cell.python, " ".join(cell.requirements)) for cell in cells]
        say_table([("cell", "Python", "requirements"), *rows], indent="")
    return 0


def _run_in(cells: List[Cell], job: Job, args: argparse.Namespace) -> int:
    if not args.tf:
        raise ValueError("--run needs --tf, as each version takes about 1 GB; --tf 1,2 is all")
    if args.jobs is not None and args.jobs < 1:
        raise ValueError("--jobs must be at least 1")
    results = {}
    with tempfile.TemporaryDirectory() as builds:
        installs_project = job.installs_project and project.is_project(Path.cwd())
        built = project.build(Path.cwd(), Path(builds), report) if installs_project else None
        recipes = [
            Recipe(c, ["pytest", *job.packages], job.requirement_files, built) for c in cells
        ]
        recipes[0].lines()  # This raises once for a missing file, and not in each cell.
        logs = Path(args.logs or tempfile.mkdtemp(prefix="tfcompat-matrix-"))
        logs.mkdir(parents=True, exist_ok=True)
        trials = Trials(job.command, logs, args.discard, report)
        with contextlib.closing(trials.run(recipes, args.jobs or 1)) as finished:
            for result in finished:
                results[result.name] = result
                _announce(result)
    in_order = [results[cell.name] for cell in cells]
    rows = [(r.name, _verdict(r), f"{r.seconds:.0f} s", str(r.log)) for r in in_order]
    say_table([("cell", "result", "time", "log"), *rows], indent="", right=[2])
    failures = sum(bool(result.failure) for result in in_order)
    say(f"{len(cells) - failures} passed, {failures} failed")
    return 1 if failures else 0


def _announce(result: CellResult) -> None:
    report(f"{result.name}: {_verdict(result)}")
    if result.failure:
        with open(result.log, encoding="utf-8", errors="replace") as log:
            for line in collections.deque(log, _LOG_LINES_SHOWN_AT_FAILURE):
                report(f"  {line.rstrip()}")


def _verdict(result: CellResult) -> str:
    return f"FAILED ({result.failure})" if result.failure else "passed"
