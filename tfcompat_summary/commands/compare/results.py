"""The final and the best value of each group, and the table that shows them."""

import math
from typing import Any, Dict, List, NamedTuple, Optional

import numpy as np

from ...analysis.comparison import Comparison
from ...analysis.group import SPREADS
from .metrics import better_way


class Estimate(NamedTuple):
    """A group's central value and band at one step."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    step: Optional[float] = None


class Results:
    """The final and the best value of each group. `best` is "max", "min", or None to guess."""

    def __init__(self, groups: Comparison, spread: str, best: Optional[str]) -> None:
        self.groups = groups
        self.spread = spread
        self._best = best or better_way(groups.tag)
        self.bands = {name: group.band(spread) for name, group in groups.items()}

    def caption(self) -> str:
        groups = self.groups
        count = sum(len(group.runs) for group in groups.values())
        return f"{groups.tag} in {count} run(s), {groups.grouping}; {SPREADS[self.spread]}"

    def text_rows(self) -> List[List[str]]:
        """Return the header and the rows, with rounded numbers."""
        at = "at second" if self.groups.axis == "time" else "at step"
        rows = [["group", "runs", "final", at, f"best ({self._best})", at]]
        for name, group in self.groups.items():
            rows.append([name, str(len(group.runs))])
            for estimate in self._estimates(name).values():
                value = self._as_text(estimate, len(group.runs))
                rows[-1] += [value, "" if estimate.step is None else _rounded(estimate.step)]
        return rows

    def _estimates(self, name: str) -> Dict[str, Estimate]:
        columns = (*self.bands[name], self.groups[name].steps)
        centre = columns[0]

        def at(index: Any) -> Estimate:
            return Estimate(*(column[index].item() for column in columns))

        find_best = np.nanargmin if self._best == "min" else np.nanargmax
        return {
            "final": at(-1) if centre.size else Estimate(),
            "best": Estimate() if np.isnan(centre).all() else at(find_best(centre)),
        }

    def _as_text(self, estimate: Estimate, runs: int) -> str:
        value, low, high, step = estimate
        if step is None:
            return "-"
        if runs == 1 or math.isnan(high):
            return _rounded(value)
        if self.spread == "quartiles":
            return f"{_rounded(value)} [{_rounded(low)}, {_rounded(high)}]"
        return f"{_rounded(value)} ± {_rounded(high - value, 2)}"

    def numbers(self, name: str) -> Dict[str, Any]:
        """A group's final and best value in full, each with its band and step."""
        return {
            title if field == "value" else f"{title}_{field}": number
            for title, estimate in self._estimates(name).items()
            for field, number in zip(Estimate._fields, estimate)
        }


def _rounded(number: float, digits: int = 4) -> str:
    """Round to a few significant digits, without an exponent for ordinary large numbers."""
    return f"{number:.0f}" if 10**digits - 1 <= abs(number) < 1e15 else f"{number:.{digits}g}"
