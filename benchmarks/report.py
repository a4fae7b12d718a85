"""Results as Markdown tables, and the goals as a chart."""

from typing import NamedTuple


class Goal(NamedTuple):
    what: str
    measured: float
    target: float
    at_most: bool = False
    unit: str = "x"
    chart_label: str = ""

    @property
    def met(self):
        return self.measured <= self.target if self.at_most else self.measured >= self.target


def figure(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def table(title, header, rows):
    lines = [header, ["---"] * len(header), *rows]
    print(f"\n### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def results(title, sides, count=1, unit="ms", with_size=False):
    """The ratio is a side's CPU time over that of the first side."""
    scale = {"µs": 1e6, "ms": 1e3}[unit] / count
    header = ["", f"CPU {unit}", f"wall {unit}", "peak MB", "ratio"] + ["kB each"] * with_size
    base = next(iter(sides.values()))["cpu"]
    rows = []
    for name, side in sides.items():
        numbers = [side["cpu"] * scale, side["wall"] * scale, side["peak"], side["cpu"] / base]
        numbers += [side["bytes"] / count / 1000] if with_size else []
        rows.append([name, *map(figure, numbers)])
    table(title, header, rows)


def goals(all_goals):
    rows = [
        [
            goal.what,
            f"{'≤' if goal.at_most else '≥'} {figure(goal.target)}{goal.unit}",
            f"{figure(goal.measured)}{goal.unit}",
            "met" if goal.met else "**missed**",
        ]
        for goal in all_goals
    ]
    table("Goals", ["", "goal", "measured", ""], rows)


def chart(all_goals, path):
    from matplotlib.figure import Figure

    shown = [goal for goal in all_goals if goal.chart_label][::-1]
    canvas = Figure(figsize=(8, 0.8 + 0.36 * len(shown)), dpi=110, layout="constrained")
    axes = canvas.add_subplot(xscale="log", xlabel="times less CPU time than the peer")
    ratios = [goal.measured for goal in shown]
    bars = axes.barh([goal.chart_label for goal in shown], [r - 1 for r in ratios], 0.6, left=1)
    axes.bar_label(bars, [f"{figure(ratio)}x" for ratio in ratios], padding=3)
    axes.set_xlim(1, 3 * max(ratios))
    axes.spines[["top", "right"]].set_visible(False)
    canvas.savefig(path)
