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
    """Let a method, or a function for LambdaCallback, call `logs["loss"].item()`."""

    @functools.wraps(hook)
    def call(*args: Any, **keywords: Any) -> Any:
        all_logs = [logs for logs in (*args, *keywords.values()) if type(logs) is dict]
        for logs in all_logs:
            logs.update({key: _as_numpy(value) for key, value in logs.items()})
        try:
            return hook(*args, **keywords)
        finally:  # The other callbacks get what Keras gave.
            for logs in all_logs:
                logs.update({key: float(x) for key, x in logs.items() if type(x) is _Number})

    return call


def with_old_logs(hook: _Hook) -> _Hook:
    """Give a method numpy numbers, the old names of metrics, and a batch's number and size."""

    @functools.wraps(hook)
    def call(callback: Any, index: int, logs: Optional[Dict[str, Any]] = None) -> Any:
        if isinstance(logs, _OldLogs):  # A subclass is calling its parent.
            return hook(callback, index, logs)
        shared = {} if logs is None else logs
        view = _OldLogs()
        if "batch" in hook.__name__:
            view.update(batch=index, size=callback.size_of_batch(index))
        else:
            view.update({key: _as_numpy(x) for key, x in callback.late_values(shared).items()})
        names = _old_names(callback.model)
        view.old_names = {new: old for new, old in names.items() if old not in shared}
        view.update({view.old_names.get(key, key): _as_numpy(x) for key, x in shared.items()})
        before = dict(view)
        try:
            return hook(callback, index, view)
        finally:
            _copy_changes(before, view, shared)

    return call


def _as_numpy(value: Any) -> Any:
    return _Number(value) if type(value) is float else value


def _copy_changes(before: Dict[str, Any], after: _OldLogs, shared: Dict[str, Any]) -> None:
    """Later callbacks, and the History, must see what one callback has changed."""
    new_names = {old: new for new, old in after.old_names.items()}
    for key in before.keys() - after.keys():
        shared.pop(new_names.get(key, key), None)
    for key, value in after.items():
        if value is not before.get(key):
            shared[new_names.get(key, key) if key in before else key] = value


def _old_names(model: Any) -> Dict[str, str]:
    """Only Keras's own values are renamed, and not a callback's that have the same name."""
    metrics = getattr(model, "metrics", None) or []
    # Keras 3 keeps the compiled metrics inside another one.
    inner = [metric for outer in metrics for metric in getattr(outer, "metrics", ())]
    own = {getattr(metric, "name", None) for metric in (*metrics, *inner)}
    names = {new: old for new, old in _OLD_METRIC_NAMES.items() if new in own}
    return {
        "learning_rate": "lr",
        **names,
        **{f"val_{new}": f"val_{old}" for new, old in names.items()},
    }
