"""The runs of one experiment on a common axis, and their statistics."""

import functools
import math
from typing import List, Tuple

import numpy as np

from ..pickles import pickled_as
from ..values import Array
from .hparams import Hparams

# Each kind of band around a curve, with the words that describe it.
SPREADS = {
    "std": "mean ± standard deviation",
    "ci": "mean and 95% confidence interval",
    "quartiles": "median and quartiles",
}


@pickled_as()
class Group:
    """The runs that repeat one experiment. Each statistic has a value for each of `steps`.

    Attributes:
        hparams: The hyperparameters that tell this group from the others.
        runs: The names of its runs.
        steps: The steps that all of its runs cover; on the time axis, seconds.
        values: A row for each run, interpolated onto `steps`.
        panel: The title of its panel; empty without panels.
        label: Its name without the panel's title, which is its entry in the legend.
    """

    panel = ""
    label = ""

    def __init__(self, hparams: Hparams, runs: List[str], steps: Array, values: Array) -> None:
        self.hparams = hparams
        self.runs = runs
        self.steps = steps
        self.values = values

    @property
    def mean(self) -> Array:
        """The mean over the runs."""
        with np.errstate(all="ignore"):  # `compare` has named the runs that diverge.
            return self.values.mean(axis=0)

    @property
    def std(self) -> Array:
        """The sample standard deviation (n - 1); NaN for a single run."""
        with np.errstate(all="ignore"):
            return np.sqrt(((self.values - self.mean) ** 2).sum(axis=0) / (len(self.runs) - 1))

    def band(self, spread: str = "std") -> Tuple[Array, Array, Array]:
        """A central curve, and the lower and upper edge of a band around it.

        Args:
            spread: "std" for the mean and its deviation, "ci" for the mean and its 95%
                confidence interval (Student's t), or "quartiles" for the median and quartiles.
        """
        if spread not in SPREADS:
            raise ValueError(f"spread must be one of {', '.join(SPREADS)}, not {spread!r}")
        mean = self.mean
        width = self.std
        count = len(self.runs)
        with np.errstate(all="ignore"):
            if spread == "quartiles" and self.steps.size:
                median, low, high = np.percentile(self.values, [50, 25, 75], axis=0)
                return median, low, high
            if spread == "ci" and count > 1:
                width *= _student_t(count - 1) / math.sqrt(count)
            return mean, mean - width, mean + width

    def __repr__(self) -> str:
        extent = f" from {self.steps[0]} to {self.steps[-1]}" if self.steps.size else ""
        return f"<Group: {len(self.runs)} run(s), {self.steps.size} steps{extent}>"


@functools.lru_cache(maxsize=None)
def _student_t(degrees: int) -> float:
    """The bound that holds 95% of Student's distribution. It spares users a need for scipy.

    With t = sqrt(degrees) * tan(angle), the angle's density is cos(angle) ** (degrees - 1).
    """
    edges = np.linspace(0, math.pi / 2, 20_001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (degrees - 1))
    return math.sqrt(degrees) * math.tan(np.interp(0.95 * mass[-1], mass, edges[1:]))
