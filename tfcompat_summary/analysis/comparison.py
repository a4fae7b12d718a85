"""Compares groups of runs."""

import os
from typing import Any, Dict, Iterable, List, Mapping, Optional, Sequence, Union

from ..errors import WarnOnce
from ..pickles import pickled_as
from ..reader.runs import listing
from ..reader.selection import Names, as_list
from ..reader.sources import find
from ..system.paths import PathLike
from ..tables.read.table import TableOptions
from . import plot
from .alignment import Aligner
from .choices import Chooser
from .curves import CurveReader
from .group import Group
from .grouping import Choices, Grouped, group_curves

_GROUPS_IN_REPR = 10


@pickled_as()
class Comparison(Dict[str, Group]):
    """What `compare` returns: a dict of groups, sorted by name.

    Attributes:
        tag: The tag that was compared.
        axis: "step" or "time".
        grouping: How the runs were grouped, in words.
    """

    def __init__(self, groups: Dict[str, Group], tag: str, axis: str, grouping: str) -> None:
        super().__init__(groups)
        self.tag = tag
        self.axis = axis
        self.grouping = grouping

    def plot(
        self,
        axes: Any = None,
        *,
        spread: str = "std",
        xlabel: Optional[str] = None,
        ylabel: Optional[str] = None,
        legend: Optional[Mapping[str, str]] = None,
    ) -> Any:
        """Draw each group's curve and band, and return the matplotlib figure.

        Args:
            axes: The matplotlib axes to draw on, or a list with one for each panel. By default,
                those of a new figure.
            spread: As for `Group.band`.
            xlabel, ylabel: The labels of the axes.
            legend: The text for a group's label, such as {"lr=0.1": "fast"}.
        """
        wording = plot.Wording(xlabel, ylabel, legend)
        return plot.draw(plot.panels_of(self.tag, self), self.axis, spread, wording, axes)

    def __repr__(self) -> str:
        lines = [f"  {name}: {self[name]!r}" for name in list(self)[:_GROUPS_IN_REPR]]
        lines += [f"  and {len(self) - len(lines)} more"] * (len(self) > len(lines))
        return "\n".join([f"Comparison of {self.tag!r}, {self.grouping}", *lines])


def compare(
    path: Union[PathLike, Iterable[PathLike]],
    tag: str,
    *,
    by: Names = None,
    runs: Names = None,
    smoothing: float = 0.0,
    axis: str = "step",
    step_key: Optional[str] = None,
    decimal: Optional[str] = None,
    encoding: Optional[str] = None,
    group: Chooser = None,
    panel: Chooser = None,
) -> Comparison:
    """Group the runs that repeat an experiment, and put each group's curves onto common steps.

    Runs share a group if their settings and paths agree, a seed aside. A SummaryWarning names
    those that are kept apart in doubt, and any that lack the tag, ended early or diverged.

    Args:
        path: A folder of runs or a table, or a list of them.
        tag: The scalar or the column to compare.
        by: The hyperparameters to group by, or "run" for no grouping.
        runs: Only the runs with these names or patterns.
        smoothing: From 0 up to 1, as TensorBoard's slider. Each run is smoothed on its own.
        axis: "step", or "time" for the seconds since each run's first point.
        step_key: The column or tag that holds the steps, such as "total_timesteps".
        decimal, encoding: As `convert` takes them, for tables.
        group: A regular expression whose groups, or a function whose result, names the group of
            a run's name. Where it gives nothing, the default applies.
        panel: A hyperparameter, an expression or a function that names each run's panel.
    Raises:
        FileNotFoundError: There is no run or table.
        ValueError: No run has the tag or a key of `by`, `group` or `panel` matches no run,
            or a table cannot be read.
    """
    choices = Choices(as_list(by or ()), group, panel)
    options = TableOptions(step_key, decimal, encoding)
    first, *more = compare_tags(path, [tag], runs, choices, smoothing, axis, options)
    if more:
        tags = listing([each.tag for each in (first, *more)])
        raise ValueError(f"compare takes one tag, and {tag!r} matches several: {tags}")
    return first


def compare_tags(
    path: Union[PathLike, Iterable[PathLike]],
    tags: Sequence[str],
    runs: Names,
    choices: Choices,
    smoothing: float,
    axis: str,
    options: TableOptions,
) -> List[Comparison]:
    """As `compare`, for each tag that has one of these names or patterns."""
    if not 0 <= smoothing < 1:
        raise ValueError(f"smoothing must be at least 0 and below 1, not {smoothing}")
    if axis not in ("step", "time"):
        raise ValueError(f'axis must be "step" or "time", not {axis!r}')
    found = find([path] if isinstance(path, (str, os.PathLike)) else list(path))
    say = WarnOnce()  # Most of what is said about the runs holds for all tags.
    comparisons = []
    for tag, curves in CurveReader(found, tags, as_list(runs or ()), options).read().items():
        grouped, grouping = group_curves(curves, choices, say)
        aligner = Aligner(tag, smoothing, by_time=axis == "time")
        groups = {name: _aligned(each, aligner) for name, each in grouped.items()}
        aligner.report(say)
        comparisons.append(Comparison(groups, tag, axis, grouping))
    return comparisons


def _aligned(grouped: Grouped, aligner: Aligner) -> Group:
    curves = [member.curve for member in grouped.members]
    group = Group(grouped.hparams, [curve.run for curve in curves], *aligner.align(curves))
    group.panel = grouped.panel
    group.label = grouped.label
    return group
