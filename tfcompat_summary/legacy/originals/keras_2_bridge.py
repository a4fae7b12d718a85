"""Calls that Keras 2.2 took, and on which later releases of Keras 2 raise an error."""

import functools
from typing import Any

from ..engine.hooks import after_import
from ..engine.journal import Journal


def allow(journal: Journal) -> None:
    changes = {
        "backend": _allow_lists_and_no_outputs,
        "optimizers.legacy.optimizer_v2": _allow_constraints,
        "utils.losses_utils": _allow_a_scalar_output,
    }
    for package in ("keras.src", "tf_keras.src"):
        for module, change in changes.items():
            after_import(f"{package}.{module}", functools.partial(change, journal), journal)


def _allow_lists_and_no_outputs(journal: Journal, backend: Any) -> None:
    """Agents train with `K.function(inputs, [], updates)`, and feed it lists of states."""
    if not hasattr(backend, "GraphExecutionFunction"):  # It is Keras 3.
        return

    class Function(backend.GraphExecutionFunction):  # type: ignore[misc]
        def __init__(self, inputs: Any, outputs: Any, *args: Any, **keywords: Any) -> None:
            self._is_for_updates = isinstance(outputs, (list, tuple)) and not outputs
            outputs = [backend.constant(0)] if self._is_for_updates else outputs
            super().__init__(inputs, outputs, *args, **keywords)
            self._is_flat = isinstance(inputs, (list, tuple)) and len(inputs) == len(self.inputs)

        def __call__(self, inputs: Any) -> Any:
            if self._is_flat and isinstance(inputs, (list, tuple)):
                inputs = [*map(_as_batch, inputs, self.inputs), *inputs[len(self.inputs) :]]
            outputs = super().__call__(inputs)
            return [] if self._is_for_updates else outputs

    journal.set(backend, "GraphExecutionFunction", Function)


def _as_batch(value: Any, placeholder: Any) -> Any:
    """Later releases would hand out a list's items to the placeholders, one to each."""
    import numpy as np

    if not (isinstance(value, (list, tuple)) and value):
        return value
    is_batch = placeholder.shape.ndims in (None, 1 + np.ndim(value[0]))
    return np.asarray(value) if is_batch else value


def _allow_constraints(journal: Journal, optimizers: Any) -> None:
    """`get_updates(params, constraints, loss)` is Keras 1's form. 2.2 ignored the constraints."""
    get_updates = optimizers.OptimizerV2.get_updates

    @functools.wraps(get_updates)
    def either_form(self: Any, *args: Any, **keywords: Any) -> Any:
        return get_updates(self, *((args[2], args[0]) if len(args) == 3 else args), **keywords)

    journal.set(optimizers.OptimizerV2, "get_updates", either_form)


def _allow_a_scalar_output(journal: Journal, utils: Any) -> None:
    """Detectors make their loss the model's output, so it has no last axis to match."""
    match_axes = utils.squeeze_or_expand_dimensions

    @functools.wraps(match_axes)
    def unless_scalar(y_pred: Any, y_true: Any = None, sample_weight: Any = None) -> Any:
        has_open_rank = y_true is not None and y_true.shape.ndims is None
        if has_open_rank and y_pred.shape.ndims == 0 and sample_weight is None:
            return y_pred, y_true
        return match_axes(y_pred, y_true, sample_weight)

    journal.set(utils, "squeeze_or_expand_dimensions", unless_scalar)
