"""The `logs` of a Keras callback, as Keras 2.2 passed them."""

import functools
from typing import Any, Callable, Dict, Optional

import numpy as np

_Hook = Callable[..., Any]

_OLD_METRIC_NAMES = {"accuracy": "acc", "mae": "mean_absolute_error", "mse": "mean_squared_error"}


class _Number(np.float64):
    """A numpy number that prints and pickles as the float that it replaces."""

    def __repr__(self) -> str:
        return repr(float(self))

    def __reduce__(self) -> Any:
        return float, (float(self),)


class _OldLogs(Dict[str, Any]):
    """A renamed value is also found under its new name."""

    old_names: Dict[str, str]

    def __missing__(self, key: str) -> Any:
        if self.old_names.get(key, key) not in self:
            raise KeyError(key)
        return self[self.old_names[key]]


def with_numpy_numbers(hook: _Hook) -> _Hook:
    """Let a callback call `logs["loss"].item()`."""
    return _with_converted_logs(hook, lambda callback, index, logs: ({}, {}))


def with_old_logs(hook: _Hook) -> _Hook:
    """As `with_numpy_numbers`, with the old names of metrics, and a batch's number and size."""

    def differences(callback: Any, index: int, logs: Dict[str, Any]) -> Any:
        is_batch = "batch" in hook.__name__
        extras = {"batch": index, "size": callback.size_of_batch(index)} if is_batch else {}
        return _old_names(callback.model), extras

    return _with_converted_logs(hook, differences)


def _with_converted_logs(hook: _Hook, differences: Callable[..., Any]) -> _Hook:
    @functools.wraps(hook)
    def call(callback: Any, index: int, logs: Optional[Dict[str, Any]] = None) -> Any:
        if isinstance(logs, _OldLogs):
            return hook(callback, index, logs)
        shared = {} if logs is None else logs
        names, extras = differences(callback, index, shared)
        view = _OldLogs(extras)
        view.old_names = {new: old for new, old in names.items() if old not in shared}
        for key, value in shared.items():
            view[view.old_names.get(key, key)] = _Number(value) if type(value) is float else value
        before = dict(view)
        try:
            return hook(callback, index, view)
        finally:  # Later callbacks, and the History, must see what this one has changed.
            new_names = {old: new for new, old in view.old_names.items()}
            for key in before.keys() - view.keys():
                shared.pop(new_names.get(key, key), None)
            for key, value in view.items():
                if value is not before.get(key):
                    shared[new_names.get(key, key) if key in before else key] = value

    return call


def _old_names(model: Any) -> Dict[str, str]:
    """Only Keras's own values are renamed, and not a callback's that have the same name."""
    nested = [
        getattr(metric, "metrics", [metric]) for metric in getattr(model, "metrics", None) or ()
    ]
    own = {getattr(metric, "name", None) for metrics in nested for metric in metrics}
    names = {new: old for new, old in _OLD_METRIC_NAMES.items() if new in own}
    return {
        "learning_rate": "lr",
        **names,
        **{f"val_{new}": f"val_{old}" for new, old in names.items()},
    }
