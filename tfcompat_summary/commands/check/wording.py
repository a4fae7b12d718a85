"""A report as text: the verdict, the commands, and then what stands in the way."""

from typing import Dict, Iterator, List, Optional

from ...legacy.catalogue import KERAS_2, KERAS_2_2, V1
from ...legacy.detect.check import WILL_FAIL, Report
from ...legacy.detect.forecast.lost_names import TENSORFLOW
from ...legacy.detect.forecast.obstacle import FLAG, INSTALL, OLD_ENVIRONMENT, Obstacle
from ...legacy.detect.restored import NEEDS_TF1, Finding
from ...legacy.engine.rows import FAILS
from ..common.output import aligned

_MAX_ROWS = 10
_TITLES = {KERAS_2_2: "graph mode and Keras 2.2", V1: "graph mode and Keras 2", KERAS_2: "Keras 2"}


def report_lines(report: Report, path: str, is_complete: bool) -> Iterator[str]:
    obstacles = [each for each in report.obstacles if each.argument != TENSORFLOW]
    certain = [each for each in obstacles if each.is_certain]
    possible = [each for each in obstacles if not each.is_certain]
    yield _verdict(report, path, certain, possible)
    yield from (f"  {command}" for command in report.commands)
    scripts = report.scripts
    title = next((_TITLES[key] for key in _TITLES if scripts and key in scripts[0].options), None)
    if len(scripts) == 1 and title:
        yield f"It needs {title}" + f", because {scripts[0].reason}" * bool(scripts[0].reason) + "."
    failing = [each for each in scripts if each.verdict == WILL_FAIL]
    if len(scripts) > 1 and is_complete:
        yield from ("", "Scripts:", *aligned([(x.file, x.verdict, x.command) for x in scripts]))
    elif len(scripts) > 1 and failing:
        rows = [(each.file, "needs --tf auto" * ("--tf auto" in each.command)) for each in failing]
        yield from ("", "Scripts that will fail:", *_first(aligned(rows), is_complete))
    for heading, listed in (("Will fail", certain), ("Only if this branch runs", possible)):
        if listed:
            yield from ("", f"{heading}:", *_table(listed, is_complete))
    yield from _restored(report, is_complete)


def _verdict(report: Report, path: str, certain: List[Obstacle], possible: List[Obstacle]) -> str:
    if not report.can_run_here:
        failing, total = _failing(report), len(report.scripts)
        subject = failing[0] if total == 1 else f"{len(failing)} of {total} scripts"
        remedies = {each.remedy for each in certain}
        if remedies == {INSTALL}:
            return f"{subject} will fail for want of a package. To get it:"
        if remedies <= {INSTALL, OLD_ENVIRONMENT}:
            return f"{subject} will fail on these libraries. To get those of its day:"
        return f"{subject} will fail, and no command mends all of it. Once the rest is mended:"
    files = [script.file for script in report.scripts] or [path]
    subject = f"All {len(files)} scripts" if len(files) > 2 else " and ".join(files)
    manner = "" if report.commands else " without the patch"
    lacks_tensorflow = any(
        each.argument == TENSORFLOW and each.is_certain for each in report.obstacles
    )
    conditions = [
        *[" once TensorFlow is installed"] * lacks_tensorflow,
        *[", unless one of the branches below is taken"] * bool(possible),
    ]
    return f"{subject} should run{manner}{''.join(conditions)}{':' if report.commands else '.'}"


def _failing(report: Report) -> List[str]:
    return [script.file for script in report.scripts if script.verdict == WILL_FAIL]


def _table(obstacles: List[Obstacle], is_complete: bool) -> List[str]:
    """Unless it is complete, it shows each problem once, and only the first problems."""
    groups: Dict[object, List[Obstacle]] = {}
    for each in obstacles:
        groups.setdefault(each if is_complete else each.problem, []).append(each)
    rows = [
        (_place(first.file, first.cell, first.line), _problem(first, len(others)))
        for first, *others in groups.values()
    ]
    return _first(aligned(rows), is_complete)


def _first(lines: List[str], is_complete: bool) -> List[str]:
    if is_complete or len(lines) <= _MAX_ROWS:
        return lines
    return [*lines[: _MAX_ROWS - 1], f"  and {len(lines) - _MAX_ROWS + 1} more, which --all lists"]


def _problem(obstacle: Obstacle, other_places: int) -> str:
    flag = {FLAG: obstacle.argument, OLD_ENVIRONMENT: "--tf auto"}.get(obstacle.remedy)
    remedy = f"; needs {flag}" if flag and not obstacle.is_certain else ""
    return obstacle.problem + remedy + f" (and {other_places} more)" * bool(other_places)


def _restored(report: Report, is_complete: bool) -> Iterator[str]:
    by_row = {
        (_place(each.file, each.cell, each.line), each.name, _source(each)): each
        for each in report.findings
        if is_complete or not (each.verdict == NEEDS_TF1 or each.guarded)
    }
    counted = [each for each in by_row.values() if not (each.verdict == NEEDS_TF1 or each.guarded)]
    if is_complete and by_row:
        yield from ("", "Old names:", *aligned(list(by_row)))
    failing = [each for each in report.calls if each.effect == FAILS]
    others = [each for each in report.calls if each.effect != FAILS]
    for heading, calls in (("Changed calls", failing), ("Calls that may differ or fail", others)):
        if is_complete and calls:
            rows = [(_place(x.file, x.cell, x.line), x.name, x.was) for x in calls]
            yield from ("", f"{heading}, which the patch mends:", *aligned(rows))
    counts = [f"{_count(len(counted), 'use')} of old names"] * bool(counted)
    counts += [_count(len(failing), "changed call")] * bool(failing)
    if counts:
        files = {each.file for each in counted} | {each.file for each in failing}
        where = f"in {len(files)} of {_count(report.files, 'file')}"
        ending = "." if is_complete else "; --all lists them."
        yield from ("", f"Restored: {' and '.join(counts)}, {where}{ending}")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _place(file: str, cell: Optional[int], line: Optional[int]) -> str:
    return ":".join(str(part) for part in (file, cell and f"cell {cell}", line) if part)


def _source(finding: Finding) -> str:
    text = f"needs {' and '.join(finding.packages)}" if finding.packages else finding.verdict
    text += ", in graph mode" * finding.graph_mode
    return text + " (behind a version test)" * finding.guarded
