"""Gradients as histograms, each with its mean and variance."""

from typing import Any, Mapping

from ..encoders import histogram, scalar
from ..graphs.symbolic import must_defer
from ..values import to_real_array
from .run_writer import RunWriter


def write_gradients(run: RunWriter, by_tag: Mapping[str, Any], step: Any, wall_time: Any) -> Any:
    """Write all gradients as one event, or in a graph return an op that does."""
    if must_defer("gradients", by_tag, step):
        first_tag = next(iter(by_tag), "gradients")
        return run.defer(first_tag, write_gradients, run, by_tag, step, wall_time)
    import numpy as np

    values = []
    for tag, gradient in by_tag.items():
        array = to_real_array(tag, gradient)
        values.append(histogram.encode(tag, array, run.warn))
        if array.size:
            with np.errstate(all="ignore"):
                moments = {"mean": array.mean(dtype=float), "variance": array.var(dtype=float)}
            values += [scalar.encode(f"{tag}/{name}", x, run.warn) for name, x in moments.items()]
    return run.write_values(values, step, wall_time)
