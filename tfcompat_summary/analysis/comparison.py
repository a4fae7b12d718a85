"""Compares groups of runs."""

import os
from typing import Any, Dict, Iterable, Optional, Union

from ..pickles import pickled_as
from ..reader.selection import Names, as_list
from ..system.paths import PathLike
from ..tables.read.table import TableOptions
from . import plot
from .alignment import Aligner
from .curves import CurveReader
from .group import Group
from .grouping import group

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

    def plot(self, axes: Any = None, *, spread: str = "std") -> Any:
        """Draw each group's curve and band, and return the matplotlib figure.

        Args:
            axes: The matplotlib axes to draw on; by default those of a new figure.
            spread: As for `Group.band`.
        """
        return plot.draw(self, self.tag, self.axis, spread, axes)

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
) -> Comparison:
    """Group the runs that repeat an experiment, and put each group's curves onto common steps.

    A run that lacks the tag, ended early or diverged is named in a SummaryWarning.

    Args:
        path: A folder of runs or a table, or a list of them.
        tag: The scalar or the column to compare.
        by: The hyperparameters to group by, or "run" for no grouping. By default, those that
            differ, seeds aside; without any, the runs' names less their seeds.
        runs: Only the runs with these names or patterns.
        smoothing: From 0 up to 1, as TensorBoard's slider. Each run is smoothed on its own.
        axis: "step", or "time" for the seconds since each run's first point.
        step_key: The column or tag that holds the steps, such as "total_timesteps".
        decimal, encoding: As `convert` takes them, for tables.
    Raises:
        FileNotFoundError: There is no run or table.
        ValueError: No run has the tag or a key of `by`, or a table cannot be read.
    """
    if not 0 <= smoothing < 1:
        raise ValueError(f"smoothing must be at least 0 and below 1, not {smoothing}")
    if axis not in ("step", "time"):
        raise ValueError(f'axis must be "step" or "time", not {axis!r}')
    places = [path] if isinstance(path, (str, os.PathLike)) else list(path)
    reader = CurveReader(tag, TableOptions(step_key, decimal, encoding))
    members, grouping = group(reader.read(places, as_list(runs or ())), as_list(by or ()))

    aligner = Aligner(tag, smoothing, by_time=axis == "time")
    groups = {}
    for name, (hparams, curves) in members.items():
        groups[name] = Group(hparams, [curve.run for curve in curves], *aligner.align(curves))
    aligner.report()
    return Comparison(groups, tag, axis, grouping)
