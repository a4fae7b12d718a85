"""Precision-recall curves."""

from typing import Any, Sequence

from ..errors import WarnOnce
from ..values import Array, to_number, to_real_array
from ..wire import proto
from ..wire.fields import PrCurvePluginData
from . import tensor
from .value import Value, check_size, metadata, refusal

KIND = "pr_curve"


def encode(
    tag: str, labels: Any, predictions: Any, num_thresholds: Any, weights: Any, warn: WarnOnce
) -> Value:
    return from_columns(tag, compute(tag, labels, predictions, num_thresholds, weights, warn))


def compute(
    tag: str, labels: Any, predictions: Any, num_thresholds: Any, weights: Any, warn: WarnOnce
) -> Sequence[Array]:
    """The six vectors that `from_columns` takes."""
    import numpy as np

    count = to_number(tag, num_thresholds, "number of thresholds")
    if not count >= 2 or count % 1:
        raise refusal(tag, f"num_thresholds must be a whole number from 2, not {count}")
    count = int(count)
    check_size(tag, 24 * count)
    truth = to_real_array(tag, labels)
    scores = to_real_array(tag, predictions)
    if truth.squeeze().shape != scores.squeeze().shape:
        raise refusal(tag, f"labels of shape {truth.shape}, predictions of {scores.shape}")
    with np.errstate(invalid="ignore"):
        if not ((truth >= 0) & (truth <= 1)).all() or ((scores < 0) | (scores > 1)).any():
            raise refusal(tag, "labels and predictions must lie between 0 and 1")
    factors = to_real_array(tag, 1.0 if weights is None else weights).astype(float)
    try:
        factors = np.broadcast_to(factors.squeeze(), scores.squeeze().shape).ravel()
    except ValueError:
        raise refusal(tag, f"weights of shape {factors.shape} fit no prediction") from None

    scores = scores.ravel().astype(np.promote_types(scores.dtype, np.float32))
    missing = np.isnan(scores)
    if missing.any():
        warn(f"tag {tag!r}: predictions that are NaN are left out of the curve")
        scores = np.where(missing, 0, scores)
        factors = factors * ~missing
    truth = truth.astype(float)
    buckets = np.floor(scores * (count - 1)).astype(np.intp)

    def from_each_threshold(chosen: Array) -> Array:
        return np.bincount(buckets, factors * chosen.ravel(), count)[::-1].cumsum()[::-1]

    true_pos = from_each_threshold(truth)
    false_pos = from_each_threshold(1 - truth)
    true_neg = false_pos[0] - false_pos
    false_neg = true_pos[0] - true_pos
    precision = true_pos / np.maximum(true_pos + false_pos, 1e-7)
    recall = true_pos / max(true_pos[0], 1e-7)
    return true_pos, false_pos, true_neg, false_neg, precision, recall


def from_columns(tag: str, columns: Sequence[Any]) -> Value:
    """True and false positives, true and false negatives, precision and recall, by threshold."""
    import numpy as np

    arrays = [to_real_array(tag, column) for column in columns]
    shapes = [array.shape for array in arrays]
    if len(set(shapes)) > 1 or len(shapes[0]) != 1 or shapes[0][0] < 2:
        raise refusal(tag, f"expected six vectors of one length, got shapes {shapes}")
    info = metadata("pr_curves", proto.integer(PrCurvePluginData.NUM_THRESHOLDS, shapes[0][0]))
    return Value(tag, KIND, tensor.of_array(np.array(arrays, np.float32)) + info)
