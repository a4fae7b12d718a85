"""Say whether an old program will run here, and what to type. None of its code is run.

The exit status is 1 if it will fail. --fix edits it, so that it needs no `run`.

Example: tfcompat-summary check train.py
"""

import argparse
import json
import os
import sys
from typing import Iterable

from ..common import originals
from ..common.output import complain, report, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a .py file, a notebook, or a folder of them")
    add = parser.add_argument
    add("--all", action="store_true", help="also list the names and calls that are restored")
    add("--fix", action="store_true", help="edit the files, so that plain python and pytest work")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--diff", action="store_true", help="show the edit of --fix, and make none")
    output.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    from ...legacy.detect.check import check
    from .wording import report_lines

    _forget_the_working_folder()
    if args.fix or args.diff:
        _fix(args.path, only_shows=args.diff)
    if args.diff:
        return 0
    found = check(args.path, is_complete=args.all or args.json)
    if args.json:
        print(json.dumps(_plain(found), indent=2))
    else:
        for line in report_lines(found, args.path, is_complete=args.all):
            say(line)
    return 0 if found.can_run_here or args.fix else 1


def _fix(path: str, only_shows: bool) -> None:
    from ...legacy.detect.files import shown
    from . import fixing
    from .planning import Planner

    planner = Planner(path)
    changes = fixing.changes_of(planner, path)
    for warning in planner.warnings:
        complain("warning", warning)
    if not changes:
        report("there is nothing to edit")
    if only_shows:
        _show(line for change in changes for line in fixing.diff_of(change))
        return
    fixing.save(changes)
    for change in changes:
        report(f"{'edited' if change.old else 'wrote'} {shown(change.file)}")
    originals.provide(planner.originals)


def _show(diff: Iterable[bytes]) -> None:
    """A pipe gets the files' own bytes, so that the diff can be applied."""
    if sys.stdout.isatty():
        for line in diff:
            say(line.decode(errors="replace").rstrip("\r\n").expandtabs())
    else:
        sys.stdout.buffer.writelines(diff)


def _forget_the_working_folder() -> None:
    """`python -m tfcompat_summary` puts it on the path, and `python train.py` will not."""
    started_as = getattr(sys.modules["__main__"], "__package__", None)
    if started_as == "tfcompat_summary" and os.path.abspath(sys.path[0]) == os.getcwd():
        del sys.path[0]


def _plain(value: object) -> object:
    if hasattr(value, "_asdict"):
        return {key: _plain(each) for key, each in value._asdict().items()}
    return list(map(_plain, value)) if isinstance(value, list) else value
