"""Draws groups of runs with matplotlib, in a size and style that suit a paper."""

import math
import textwrap
from typing import Any, Dict, List, Mapping, NamedTuple, Optional, Sequence

from ..environment.optional import require
from ..reader.selection import near
from ..system.terminal import printable
from .group import SPREADS, Group
from .labels import natural_order

# Okabe and Ito's colours stay apart for colour-blind readers, and the dashes do so in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("-", "--", "-.", ":")
_MAX_IN_LEGEND = len(_COLOURS) * len(_DASHES)  # Beyond this, the styles repeat.
_MAX_INSIDE = 4  # A legend with more lines would cover the curves.
_MAX_PANELS = 100


class Panel(NamedTuple):
    title: str
    tag: str
    groups: Dict[str, Group]
    """By label. A label has one colour in all panels."""


class Wording(NamedTuple):
    """The user's words for the figure. matplotlib sets what is between `$` signs as a formula."""

    xlabel: Optional[str] = None
    ylabel: Optional[str] = None
    legend: Optional[Mapping[str, str]] = None
    """A text for each label that is to be replaced."""


def panels_of(tag: str, groups: Mapping[str, Group]) -> List[Panel]:
    panels: Dict[str, Panel] = {}
    for name, group in groups.items():
        panel = panels.setdefault(group.panel, Panel(group.panel, tag, {}))
        panel.groups[group.label or name] = group
    return list(panels.values())


def labels_in(panels: Sequence[Panel]) -> List[str]:
    return sorted({label for panel in panels for label in panel.groups}, key=natural_order)


def draw(panels: List[Panel], axis: str, spread: str, wording: Wording, axes: Any = None) -> Any:
    """Draw on `axes`, which has one for each panel, or on a new figure. Return the figure."""
    labels = labels_in(panels)
    for label in set(wording.legend or ()) - set(labels):
        raise ValueError(f"the legend has no entry {label!r}; {near(label, labels)}")
    shown = labels[:_MAX_IN_LEGEND]
    texts = [_entry(label, panels, wording) for label in shown]
    all_axes = _new_axes(panels, texts) if axes is None else _listed(axes, len(panels))
    lines: Dict[str, Any] = {}
    for panel, own in zip(panels, all_axes):
        for label, group in panel.groups.items():
            lines[label] = _draw_group(own, group, spread, labels.index(label))
        if panel.title:
            own.set_title(_wrapped(panel.title, 32), loc="left", fontsize="medium")
        own.set_xlabel(_or(wording.xlabel, "seconds" if axis == "time" else "step"))
        own.set_ylabel(_or(wording.ylabel, _wrapped(panel.tag, 34)))
        _tidy(own)

    entries = [lines[label] for label in shown], texts
    notes = [f"first {len(shown)} of {len(labels)}"] * (len(labels) > len(shown))
    has_bands = any(len(group.runs) > 1 for panel in panels for group in panel.groups.values())
    if len(panels) > 1 and axes is None:
        _legend_below(all_axes[0].figure, *entries, notes + [SPREADS[spread]] * has_bands)
    else:
        beside = {} if _fits_inside(texts) else {"loc": "upper left", "bbox_to_anchor": (1, 1)}
        title = "".join(notes) or None
        all_axes[0].legend(*entries, title=title, frameon=False, fontsize="small", **beside)
        if has_bands:
            all_axes[0].set_title(SPREADS[spread], loc="right", fontsize="x-small", color="0.35")
    return all_axes[0].figure


def _new_axes(panels: List[Panel], legend: List[str]) -> List[Any]:
    """Axes in a grid. With several tags and several titles, each tag has a row."""
    if len(panels) > _MAX_PANELS:
        raise ValueError(f"a figure has room for {_MAX_PANELS} panels, not for {len(panels)}")
    tags = list(dict.fromkeys(panel.tag for panel in panels))
    titles = sorted({panel.title for panel in panels}, key=natural_order)
    if len(tags) > 1 and len(titles) > 1:
        columns = len(titles)
        places = [tags.index(panel.tag) * columns + titles.index(panel.title) for panel in panels]
    else:
        columns = len(panels) if len(panels) <= 3 else math.ceil(math.sqrt(len(panels)))
        places = list(range(len(panels)))
    rows = max(places) // columns + 1
    if len(panels) > 1:
        size = 3.3 * columns, 2.6 * rows
    elif _fits_inside(legend):
        size = 4.8, 3.2
    else:
        size = 4.8 + _width(legend), max(3.2, 0.15 * len(_lines(legend)) + 0.06 * len(legend) + 1)
    # A figure made without pyplot needs no display, and leaves the program's own alone.
    figure = require("matplotlib.figure").Figure(size, dpi=200, tight_layout=len(panels) == 1)
    require("matplotlib.backends.backend_agg").FigureCanvasAgg(figure)
    return [figure.add_subplot(rows, columns, place + 1) for place in places]


def _listed(axes: Any, count: int) -> List[Any]:
    """One of matplotlib's axes, or a list or an array of them, as a list."""
    listed = [axes] if hasattr(axes, "plot") else list(getattr(axes, "flat", axes))
    if len(listed) < count:
        raise ValueError(f"{count} panels need as many axes, not {len(listed)}")
    return listed


def _draw_group(axes: Any, group: Group, spread: str, style: int) -> Any:
    centre, low, high = group.band(spread)
    colour = _COLOURS[style % len(_COLOURS)]
    dashes = _DASHES[style % len(_DASHES)]
    marker = "o" if centre.size == 1 else ""
    axes.fill_between(group.steps, low, high, color=colour, alpha=0.18, linewidth=0)
    (line,) = axes.plot(group.steps, centre, color=colour, ls=dashes, lw=1.4, marker=marker)
    return line


def _tidy(axes: Any) -> None:
    axes.ticklabel_format(axis="x", scilimits=(-3, 5), useMathText=True)
    axes.grid(alpha=0.25, linewidth=0.5)
    axes.margins(x=0)
    for side in ("top", "right"):
        axes.spines[side].set_visible(False)


def _legend_below(figure: Any, lines: List[Any], texts: List[str], notes: List[str]) -> None:
    """One legend for all panels, in a strip that is kept free of them."""
    width, height = figure.get_size_inches()
    columns = max(1, min(len(texts), int(width / _width(texts))))
    title = "; ".join(notes) or None
    style = {"frameon": False, "fontsize": "small", "title_fontsize": "x-small"}
    legend = figure.legend(lines, texts, title=title, loc="lower center", ncol=columns, **style)
    legend.get_title().set_color("0.35")
    strip = legend.get_window_extent(figure.canvas.get_renderer()).height / figure.dpi + 0.05
    figure.set_size_inches(width, height + strip)
    figure.tight_layout(rect=(0, strip / (height + strip), 1, 1))


def _fits_inside(legend: List[str]) -> bool:
    return len(_lines(legend)) <= _MAX_INSIDE


def _width(legend: List[str]) -> float:
    """About how many inches a column of these entries takes."""
    return 0.075 * max(map(len, _lines(legend))) + 0.7


def _lines(texts: List[str]) -> List[str]:
    return "\n".join(texts).split("\n")


def _entry(label: str, panels: List[Panel], wording: Wording) -> str:
    """A label in the legend, with its number of runs unless the user has worded it."""
    counts = sorted({len(panel.groups[label].runs) for panel in panels if label in panel.groups})
    runs = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
    text = (wording.legend or {}).get(label, _wrapped(f"{label} (n={runs})", 52))
    return f" {text}" if text.startswith("_") else text  # matplotlib would hide it.


def _or(given: Optional[str], default: str) -> str:
    return default if given is None else given


def _wrapped(text: str, width: int) -> str:
    """Names from the runs are plain text, so their dollar signs are escaped."""
    return textwrap.fill(printable(text), width).replace("$", r"\$")
