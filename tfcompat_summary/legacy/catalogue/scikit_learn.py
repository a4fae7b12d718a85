"""What scikit-learn has moved or renamed. Its old splitters took other arguments, and stay gone."""

from ..engine.rows import CALL, FAILS, FOR_OLD_CODE, Change, Row
from . import SHIMS

_OURS = f"{SHIMS}.old_scikit_learn"
_NOW_IN_MODEL_SELECTION = {
    "cross_validation": "cross_val_predict cross_val_score train_test_split",
    "grid_search": "GridSearchCV ParameterGrid ParameterSampler RandomizedSearchCV",
}

ROWS = [
    Row(f"sklearn.{module}.{name}", (f"sklearn.model_selection:{name}",), when=FOR_OLD_CODE)
    for module, names in _NOW_IN_MODEL_SELECTION.items()
    for name in names.split()
]
ROWS.append(
    Row(
        "sklearn.utils.linear_assignment_.linear_assignment",
        (f"{_OURS}:linear_assignment",),
        when=FOR_OLD_CODE,
    )
)

CHANGES = [
    Change(
        form=CALL,
        names=("sklearn.manifold.TSNE",),
        what="was the name of `max_iter=`",
        source=f"{_OURS}:with_max_iter",
        effect=FAILS,
        error="argument 'n_iter'",
        sign="n_iter=",
        since=("scikit_learn", "1.7"),
    ),
    Change(
        form=CALL,
        names=("sklearn.cluster.KMeans",),
        what="chose the number of processes",
        source=f"{_OURS}:without_jobs",
        effect=FAILS,
        error="argument 'n_jobs'",
        sign="n_jobs=",
        since=("scikit_learn", "1.0"),
    ),
]
