"""Draws groups of runs with matplotlib, in a size and style that suit a paper's column."""

import textwrap
from typing import Any, Mapping

from ..environment.optional import require
from ..system.terminal import printable
from .group import SPREADS, Group

# Okabe and Ito's colours stay apart for colour-blind readers, and the dashes do so in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("-", "--", "-.", ":")
_MAX_IN_LEGEND = len(_COLOURS) * len(_DASHES)  # Beyond this, the styles repeat.
_MAX_INSIDE = 4  # A longer legend would cover the curves.


def draw(groups: Mapping[str, Group], tag: str, axis: str, spread: str, axes: Any = None) -> Any:
    is_crowded = len(groups) > _MAX_INSIDE
    if axes is None:
        size = 7 if is_crowded else 4.8, max(3.2, 0.22 * min(len(groups), _MAX_IN_LEGEND))
        # A figure made without pyplot needs no display, and leaves the program's own alone.
        figure = require("matplotlib.figure").Figure(figsize=size, dpi=200, tight_layout=True)
        require("matplotlib.backends.backend_agg").FigureCanvasAgg(figure)
        axes = figure.add_subplot(111)
    lines = []
    for index, group in enumerate(groups.values()):
        centre, low, high = group.band(spread)
        colour = _COLOURS[index % len(_COLOURS)]
        dashes = _DASHES[index % len(_DASHES)]
        style = {"color": colour, "linestyle": dashes, "linewidth": 1.4}
        lines += axes.plot(group.steps, centre, marker="o" if centre.size == 1 else "", **style)
        axes.fill_between(group.steps, low, high, color=colour, alpha=0.18, linewidth=0)

    labels = [_label(name, len(group.runs)) for name, group in groups.items()]
    beside = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if is_crowded else {}
    shown = slice(_MAX_IN_LEGEND)
    more = f"first {_MAX_IN_LEGEND} of {len(lines)}" if len(lines) > _MAX_IN_LEGEND else None
    axes.legend(lines[shown], labels[shown], title=more, frameon=False, fontsize="small", **beside)
    axes.set_xlabel("seconds" if axis == "time" else "step")
    axes.set_ylabel(_literal(tag))
    if any(len(group.runs) > 1 for group in groups.values()):
        axes.set_title(SPREADS[spread], loc="right", fontsize="x-small", color="0.35")
    axes.ticklabel_format(axis="x", scilimits=(-3, 5), useMathText=True)
    axes.grid(alpha=0.25, linewidth=0.5)
    axes.margins(x=0)
    for side in ("top", "right"):
        axes.spines[side].set_visible(False)
    return axes.figure


def _label(name: str, runs: int) -> str:
    label = textwrap.fill(_literal(f"{name} (n={runs})"), 44, max_lines=3, placeholder=" ...")
    return f" {label}" if label.startswith("_") else label  # matplotlib would hide it.


def _literal(text: str) -> str:
    """Escape dollar signs, since matplotlib takes the text between two for a formula."""
    return printable(text).replace("$", r"\$")
