"""What topics yield, and how the runs become one page of Markdown and a chart."""

import os
import platform
import statistics
from typing import NamedTuple, Optional, Sequence

FIGURES_HEADING = "## Figures"
_PACKAGES = "numpy tensorflow-cpu tensorboard torch tensorboardX tbparse tensorboard-reducer"


class Goal(NamedTuple):
    """A headline figure. The page shows its worst run; only stderr speaks of the target."""

    what: str
    measured: float
    target: Optional[float] = None
    at_most: bool = False
    unit: str = "x"
    chart_label: str = ""

    @property
    def met(self):
        if self.target is None:
            return True
        return self.measured <= self.target if self.at_most else self.measured >= self.target


class Table(NamedTuple):
    """Its cells are text or numbers. The page shows each number's median over the runs.

    Every table is printed, but the manual keeps only those that a user would look up.
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence]
    note: str = ""
    in_manual: bool = False


def timings(title, results, count=1, unit="ms", note="", memory=True):
    """A table of what `take_turns` returned, for each of `count` pieces of work."""
    scale = {"µs": 1e6, "ms": 1e3}[unit] / count
    first = next(iter(results.values()))
    header = ["", f"CPU {unit}", f"wall {unit}", "ratio"]
    header += ["peak MB"] * memory
    rows = []
    for name, side in results.items():
        row = [name, side["cpu"] * scale, side["wall"] * scale, side["cpu"] / first["cpu"]]
        rows.append(row + [side["peak"]] * memory)
    return Table(title, header, rows, note)


def figure(cell):
    if isinstance(cell, str):
        return cell
    return f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"


def _grouped(items, kind):
    """The items of one kind, as a list of its runs for each title."""
    groups = {}
    for item in items:
        if isinstance(item, kind):
            groups.setdefault(item[0], []).append(item)
    return list(groups.values())


def _worst(runs):
    return (max if runs[0].at_most else min)(runs, key=lambda goal: goal.measured)


def worst_goals(items):
    return [_worst(runs) for runs in _grouped(items, Goal)]


def _median_table(runs):
    rows = [
        [cells[0] if isinstance(cells[0], str) else statistics.median(cells) for cells in zip(*row)]
        for row in zip(*(table.rows for table in runs))
    ]
    return runs[0]._replace(rows=rows)


def _headlines(items, at_most, title, column):
    rows = [
        [
            runs[0].what,
            f"**{figure(_worst(runs).measured)}{runs[0].unit}**",
            " / ".join(figure(goal.measured) for goal in runs),
        ]
        for runs in _grouped(items, Goal)
        if runs[0].at_most == at_most
    ]
    return Table(title, ["", column, "each run"], rows)


def _markdown(table):
    lines = [table.header, ["---"] * len(table.header), *table.rows]
    grid = "\n".join(f"| {' | '.join(map(figure, line))} |" for line in lines)
    return "\n\n".join(filter(None, [f"### {table.title}", table.note, grid]))


def _machine():
    from importlib.metadata import distributions

    with open("/proc/cpuinfo") as info:
        names = [line.partition(":")[2].strip() for line in info if line.startswith("model name")]
    processor = f"{len(os.sched_getaffinity(0))} cores of {(names or [platform.machine()])[0]}"
    found = {each.name.lower().replace("_", "-"): each.version for each in distributions()}
    installed = [name for name in _PACKAGES.split() if name.lower() in found]
    packages = ", ".join(f"{name} {found[name.lower()]}" for name in installed)
    return f"Measured on {processor}, with Linux, Python {platform.python_version()},\n{packages}."


def page(items):
    tables = [
        _headlines(items, False, "How many times as fast", "lowest"),
        _headlines(items, True, "What it costs", "highest"),
        *map(_median_table, _grouped(items, Table)),
    ]
    parts = [_markdown(table) for table in tables if table.rows]
    return "\n\n".join([FIGURES_HEADING, _machine(), *parts]) + "\n"


def chart(items, path):
    from matplotlib.figure import Figure

    shown = [goal for goal in worst_goals(items) if goal.chart_label][::-1]
    canvas = Figure(figsize=(8, 0.8 + 0.36 * len(shown)), dpi=110, layout="constrained")
    axes = canvas.add_subplot(xscale="log", xlabel="times less CPU time, in the lowest run")
    ratios = [goal.measured for goal in shown]
    bars = axes.barh([goal.chart_label for goal in shown], [r - 1 for r in ratios], 0.6, left=1)
    axes.bar_label(bars, [f"{figure(ratio)}x" for ratio in ratios], padding=3)
    axes.set_xlim(min(1, *ratios), 3 * max(ratios))
    axes.spines[["top", "right"]].set_visible(False)
    canvas.savefig(path)
