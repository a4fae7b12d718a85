"""`keras.wrappers.scikit_learn` for Keras 2, from Keras 2.2.4. Pickles find its classes here."""

import copy
import importlib
import types
from typing import Any, List

import numpy as np
import tensorflow as tf

from . import excerpts, scikit_learn_bridge
from .wheels import KERAS_2_2

__all__ = ["BaseWrapper", "KerasClassifier", "KerasRegressor"]

if not hasattr(tf.keras.Sequential, "predict_classes"):
    raise ImportError(
        'The wrappers need Keras 2: use `tfcompat-summary run --keras 2` or patch(keras="2")'
    )

_keras = tf.keras.Model.__module__.partition(".engine")[0]
_utils = importlib.import_module(f"{_keras}.utils.generic_utils")
_original = excerpts.define(
    excerpts.file_in(KERAS_2_2, "keras/wrappers/scikit_learn.py"),
    __all__,
    home=__name__,
    Sequential=tf.keras.Sequential,
    copy=copy,
    has_arg=_utils.has_arg,
    np=np,
    to_categorical=tf.keras.utils.to_categorical,
    to_list=_utils.to_list,
    types=types,
)
BaseWrapper = _original["BaseWrapper"]
_Classifier: Any = _original["KerasClassifier"]
KerasRegressor = _original["KerasRegressor"]
scikit_learn_bridge.mend(BaseWrapper)


def __dir__() -> List[str]:
    """A program's `import *` goes by this, and must not get our `tf` in place of its own."""
    return __all__


class KerasClassifier(_Classifier):  # type: ignore[misc]
    def score(self, x: Any, y: Any, **keywords: Any) -> Any:
        scorer = copy.copy(self)
        scorer.model = _WithOldMetricNames(self.model)
        return super(KerasClassifier, scorer).score(x, y, **keywords)


class _WithOldMetricNames:
    """A model whose accuracy is called "acc", which is the name that the original looks for."""

    def __init__(self, model: Any) -> None:
        self._model = model

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    @property
    def metrics_names(self) -> List[str]:
        return ["acc" if name == "accuracy" else name for name in self._model.metrics_names]
