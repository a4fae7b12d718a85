"""The calls that scikit-learn now refuses, and a function that it has lost."""

from functools import partial
from typing import Any

import numpy as np

from ...environment.optional import require


def with_max_iter(call: "partial[Any]") -> "partial[Any]":
    keywords = dict(call.keywords)
    keywords["max_iter"] = keywords.pop("n_iter")
    return partial(call.func, *call.args, **keywords)


def without_jobs(call: "partial[Any]") -> "partial[Any]":
    keywords = {name: value for name, value in call.keywords.items() if name != "n_jobs"}
    return partial(call.func, *call.args, **keywords)


def linear_assignment(costs: Any) -> Any:
    """The pairs of a row and a column that cost least in all."""
    return np.transpose(require("scipy.optimize").linear_sum_assignment(costs))
