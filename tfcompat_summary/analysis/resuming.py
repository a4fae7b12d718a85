"""Joins the parts of a run that was resumed in a new folder."""

import re
from typing import Any, Dict, List

import numpy as np

from ..errors import WarnOnce
from ..reader.runs import listing
from ..reader.series import Scalars
from .hparams import label
from .members import Member

# A run that is resumed is told where from, and often a later end.
_SOURCE_KEY = re.compile(r"(?i).*(resume|restore).*|(.*[/.])?(ckpt|checkpoint)(_path)?")
_LENGTH_KEY = re.compile(r"(?i)(.*[/._])?((max|num|n|total|train)_(time)?steps|epochs)")


def join_resumed(members: List[Member]) -> List[Member]:
    """The members, with one in the place of each run's parts."""
    keys = {key for member in members for key in member.settings}
    may_change = {key for key in keys if _SOURCE_KEY.fullmatch(key) or _LENGTH_KEY.fullmatch(key)}
    alike: Dict[Any, List[Member]] = {}
    for member in members:
        fixed = {key: value for key, value in member.settings.items() if key not in may_change}
        is_known = member.seed is not None or member.curve.hparams
        identity = member.panel, member.name.stem, label(fixed), member.seed
        alike.setdefault(identity if is_known else member.curve.run, []).append(member)

    runs: List[Member] = []
    for parts in alike.values():
        runs += _chained(parts) if len(parts) > 1 else parts
    order = {member.path: index for index, member in enumerate(members)}
    return sorted(runs, key=lambda run: order[run.path])


def report_joined(before: List[Member], after: List[Member], say: WarnOnce) -> None:
    names = {member.curve.run for member in before}
    joined = [member.curve.run for member in after if member.curve.run not in names]
    if joined:
        say(f"these runs were resumed, and their parts are joined: {listing(joined)}")


def _chained(parts: List[Member]) -> List[Member]:
    """Add each part to the run that it continues, if only one run can be that."""
    runs: List[Member] = []
    for part in sorted(parts, key=lambda part: part.curve.points.steps[0]):
        earlier = [index for index, run in enumerate(runs) if _continues(part, run)]
        if len(earlier) == 1:
            runs[earlier[0]] = _joined(runs[earlier[0]], part)
        else:
            runs.append(part)
    return runs


def _continues(part: Member, run: Member) -> bool:
    """Whether `part` begins well after `run` began, and goes further."""
    steps = run.curve.points.steps
    later = part.curve.points.steps
    if later[-1] <= steps[-1] or len(steps) + len(later) == 2:
        return False
    # Two runs of episodes begin at slightly different steps, and neither continues the other.
    points_before = int(np.count_nonzero(steps < later[0]))
    return points_before >= min(10, max(2, len(steps) / 2), len(steps))


def _joined(run: Member, part: Member) -> Member:
    """Where they overlap the later part counts, as it does after a restart in one folder."""
    kept = run.curve.points.steps < part.curve.points.steps[0]
    columns = zip(run.curve.points, part.curve.points)
    points = Scalars(*(np.concatenate([old[kept], new]) for old, new in columns))
    curve = run.curve._replace(run=f"{run.curve.run} + {part.curve.run}", points=points)
    lengths = {key: value for key, value in part.settings.items() if _LENGTH_KEY.fullmatch(key)}
    return run._replace(curve=curve, settings={**run.settings, **lengths})
