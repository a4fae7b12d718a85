"""The functions that scipy has removed, on those that took their places."""

from typing import Any

import numpy as np

from ...environment.optional import require


def binom_test(x: Any, n: Any = None, p: float = 0.5, alternative: str = "two-sided") -> Any:
    """`x` is the count of successes, or the counts of successes and of failures."""
    counts = np.atleast_1d(x).astype(int)
    trials = counts.sum() if len(counts) == 2 else n
    return require("scipy.stats").binomtest(int(counts[0]), int(trials), p, alternative).pvalue


def itemfreq(a: Any) -> Any:
    return np.transpose(np.unique(a, return_counts=True))


def pinv2(a: Any, cond: Any = None, rcond: Any = None, **options: Any) -> Any:
    cutoff = cond if rcond is None else rcond
    if cutoff in (None, -1):
        is_single = np.asarray(a).dtype.char in "fF"
        cutoff = 1e3 * np.finfo("f").eps if is_single else 1e6 * np.finfo("d").eps
    return require("scipy.linalg").pinv(a, rtol=cutoff, **options)


def simps(y: Any, x: Any = None, dx: float = 1, axis: int = -1, even: str = "avg") -> Any:
    """Of an even number of points, one interval at an end takes the trapezoid rule."""
    integrate = require("scipy.integrate")
    y = np.moveaxis(y, axis, -1)
    x = np.arange(y.shape[-1]) * dx if x is None else np.asarray(x)
    x = np.moveaxis(x, axis, -1) if x.ndim > 1 else x
    if y.shape[-1] % 2:
        return integrate.simpson(y, x=x)

    def area(most: slice, end: slice) -> Any:
        rest = integrate.trapezoid(y[..., end], x[..., end])
        return integrate.simpson(y[..., most], x=x[..., most]) + rest

    first, last = area(slice(-1), slice(-2, None)), area(slice(1, None), slice(2))
    return {"avg": (first + last) / 2, "first": first, "last": last}[even]


def sph_harm(m: Any, n: Any, theta: Any, phi: Any) -> Any:
    return require("scipy.special").sph_harm_y(n, m, phi, theta)
