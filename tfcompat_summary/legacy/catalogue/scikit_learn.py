"""What scikit-learn has moved or renamed. Its old splitters took other arguments, and stay gone."""

from ..engine.rows import CALL, FAILS, FOR_OLD_CODE, Change, Row
from . import SHIMS

_NOW_IN_MODEL_SELECTION = {
    "cross_validation": "cross_val_predict cross_val_score train_test_split",
    "grid_search": "GridSearchCV ParameterGrid ParameterSampler RandomizedSearchCV",
}

ROWS = [
    Row(f"sklearn.{module}.{name}", (f"sklearn.model_selection:{name}",), when=FOR_OLD_CODE)
    for module, names in _NOW_IN_MODEL_SELECTION.items()
    for name in names.split()
]

CHANGES = [
    Change(
        form=CALL,
        names=("sklearn.manifold.TSNE",),
        what="was the name of `max_iter=`",
        source=f"{SHIMS}.old_scikit_learn:with_max_iter",
        effect=FAILS,
        error="argument 'n_iter'",
        sign="n_iter=",
        since=("scikit_learn", "1.7"),
    )
]
