"""List the removed names that a program uses, and say how to run it. Nothing is run.

The exit status is 1 if a name needs the real TensorFlow 1.15, or a file does not parse.

Example: tfcompat-summary check my_project/
"""

import argparse
import json
from typing import TYPE_CHECKING, Optional

from .common.output import say, say_table

if TYPE_CHECKING:
    from ..legacy.detect.check import Finding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a .py file, a notebook, or a folder of them")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    from ..legacy.detect.check import check

    report = check(args.path)
    if args.json:
        lists = {
            key: [x._asdict() for x in getattr(report, key)] for key in ("findings", "unparsed")
        }
        print(json.dumps({**report._asdict(), **lists}, indent=2))
        return 0 if report.can_run_here else 1

    rows = [
        (_place(use.file, use.cell, use.line), use.name, _verdict(use)) for use in report.findings
    ]
    say_table(list(dict.fromkeys(rows)), indent="")
    for file, cell, line, error in report.unparsed:
        say(f"{_place(file, cell, line)}  does not parse as Python 3, and is not checked: {error}")
    say(f"{len(set(rows))} use(s) of removed names in {report.files} file(s).")
    if report.commands:
        say("To run it:")
    for command in report.commands:
        say(f"  {command}")
    return 0 if report.can_run_here else 1


def _place(file: str, cell: Optional[int], line: Optional[int]) -> str:
    return ":".join(str(part) for part in (file, cell and f"cell {cell}", line) if part)


def _verdict(finding: "Finding") -> str:
    text = f"needs {' and '.join(finding.packages)}" if finding.packages else finding.verdict
    notes = [", in graph mode"] * finding.graph_mode + [
        " (behind a version test)"
    ] * finding.guarded
    return text + "".join(notes)
