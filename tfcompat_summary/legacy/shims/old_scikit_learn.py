"""The calls that scikit-learn now refuses."""

from functools import partial
from typing import Any


def with_max_iter(call: "partial[Any]") -> "partial[Any]":
    keywords = dict(call.keywords)
    keywords["max_iter"] = keywords.pop("n_iter")
    return partial(call.func, *call.args, **keywords)
