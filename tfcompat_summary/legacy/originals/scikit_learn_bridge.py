"""What today's scikit-learn asks of Keras 2.2.4's wrappers."""

import importlib
from typing import Any


def mend(wrapper: Any) -> None:
    wrapper.get_params = _get_params
    wrapper.__sklearn_is_fitted__ = _is_fitted
    wrapper.__sklearn_tags__ = _tags


def _get_params(self: Any, **options: Any) -> Any:
    """`clone` refuses the deep copies that the original returns."""
    return {**self.sk_params, "build_fn": self.build_fn}


def _is_fitted(self: Any) -> bool:
    return hasattr(self, "model")


def _tags(self: Any) -> Any:
    """A wrapper is a classifier only once it is fitted, unless the program says otherwise.

    The wrappers never declared a kind, so their folds were not stratified. But scorers such as
    "roc_auc" now have to know it.
    """
    utils = importlib.import_module("sklearn.utils")
    kind = getattr(self, "_estimator_type", "classifier" if hasattr(self, "classes_") else None)
    return utils.Tags(
        estimator_type=kind,
        target_tags=utils.TargetTags(required=True),
        classifier_tags=utils.ClassifierTags() if kind == "classifier" else None,
    )
