"""Say whether an old program will run here, and what to type. None of its code is run.

The exit status is 1 if it will fail.

Example: tfcompat-summary check train.py
"""

import argparse
import json
import os
import sys

from ..common.output import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a .py file, a notebook, or a folder of them")
    parser.add_argument("--all", action="store_true", help="also list the names that are restored")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    from ...legacy.detect.check import check
    from .wording import lines_of

    _forget_the_working_folder()
    report = check(args.path)
    if args.json:
        print(json.dumps(_plain(report), indent=2))
    else:
        for line in lines_of(report, args.path, is_complete=args.all):
            say(line)
    return 0 if report.can_run_here else 1


def _forget_the_working_folder() -> None:
    """`python -m tfcompat_summary` puts it on the path, and `python train.py` will not."""
    started_as = getattr(sys.modules["__main__"], "__package__", None)
    if started_as == "tfcompat_summary" and os.path.abspath(sys.path[0]) == os.getcwd():
        del sys.path[0]


def _plain(value: object) -> object:
    if hasattr(value, "_asdict"):
        return {key: _plain(each) for key, each in value._asdict().items()}
    return list(map(_plain, value)) if isinstance(value, list) else value
