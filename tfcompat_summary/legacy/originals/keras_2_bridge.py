"""Calls that earlier releases of Keras 2 took, and on which later ones raise an error."""

import functools
import importlib
from typing import Any

from ..engine.hooks import after_import
from ..engine.journal import Journal

# An import through `tensorflow` runs the same file again, and so makes a second module.
_PUBLIC_MODULES = (
    *(f"{package}.api._v{api}.keras" for package in ("keras", "tf_keras") for api in (1, 2)),
    "tensorflow.keras",
)


def allow(journal: Journal) -> None:
    changes = {
        "backend": _allow_lists_and_no_outputs,
        "engine.sequential": _allow_predicting_classes,
        "optimizers.legacy.optimizer_v2": _allow_constraints,
        "utils.losses_utils": _allow_a_scalar_output,
    }
    for package in ("keras.src", "tf_keras.src"):
        for module, change in changes.items():
            after_import(f"{package}.{module}", functools.partial(change, journal), journal)
    sequential = "keras.engine.sequential"  # Its place in 2.6 to 2.12.
    after_import(sequential, functools.partial(_allow_predicting_classes, journal), journal)
    for module in _PUBLIC_MODULES:
        after_import(module, functools.partial(_give_version, journal), journal)


def _give_version(journal: Journal, api: Any) -> None:
    """Up to TensorFlow 2.13, `tf.keras` had one, and keras-rl2 imports it."""
    if not hasattr(api, "__version__"):
        package = importlib.import_module(api.Model.__module__.partition(".")[0])
        journal.set(api, "__version__", package.__version__)


def _allow_predicting_classes(journal: Journal, module: Any) -> None:
    """These two methods went in TensorFlow 2.6."""

    def predict_proba(self: Any, x: Any, batch_size: int = 32, verbose: int = 0) -> Any:
        return self.predict(x, batch_size=batch_size, verbose=verbose)

    def predict_classes(self: Any, x: Any, batch_size: int = 32, verbose: int = 0) -> Any:
        scores = predict_proba(self, x, batch_size, verbose)
        is_binary = scores.shape[-1] == 1
        return (scores > 0.5).astype("int32") if is_binary else scores.argmax(axis=-1)

    if not hasattr(module.Sequential, "predict_classes"):
        journal.set(module.Sequential, "predict_classes", predict_classes)
        journal.set(module.Sequential, "predict_proba", predict_proba)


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
