"""Importing an original from the cache, with modules that are lent to it while it loads."""

import importlib.util
import sys
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any, Dict, Optional

from ..engine.journal import Journal
from ..engine.rows import is_within
from . import packages, store


def spec_in_cache(key: str, package: str) -> ModuleSpec:
    folder = store.folder_of(key)
    spec = PathFinder.find_spec(package, [folder]) if folder else None
    if spec is None:
        raise ModuleNotFoundError(f"{package} {store.how_to_fetch(key)}")
    return spec


def execute(spec: Any, lent: Optional[Dict[str, Any]] = None) -> Any:
    """Import a package. The `lent` modules have their names only until it has loaded."""
    loans = Journal()
    try:
        for name, module in (lent or {}).items():
            loans.register(name, module)
        package = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(package)
        return sys.modules[spec.name]  # It may have put a wrapper in its place.
    except BaseException:
        for name in [name for name in sys.modules if is_within(name, spec.name)]:
            del sys.modules[name]
        raise
    finally:
        loans.undo()


def has_keras_3() -> bool:
    """Whether this TensorFlow is one that comes with Keras 3, and so with no Estimator."""
    return bool(packages.relevant([packages.KERAS_2]))


def require_keras_2(package: str) -> None:
    import tensorflow as tf

    if has_keras_3() and not tf.keras.Model.__module__.startswith("tf_keras."):
        raise ImportError(
            f'{package} needs Keras 2: use `tfcompat-summary run --keras 2` or patch(keras="2")'
        )
