"""contrib's compiled ops, made of those that TensorFlow still has."""

from typing import Any, Callable, Dict, Optional

from ....environment.optional import import_submodule, require

tf = require("tensorflow").compat.v1

# The constants of the first hash of crossed features, as signed numbers of 64 bits.
_HASH_SEED = 0xDECAFCAFFE
_HASH_STEP = 0x9E3779B97F4A7800 - 2**64


def gather_tree(
    step_ids: Any,
    parent_ids: Any,
    max_sequence_lengths: Any,
    end_token: Any,
    name: Optional[str] = None,
) -> Any:
    """Whole beams, from each step's tokens and parents by time, batch and beam."""
    with tf.name_scope(name, "GatherTree"):
        step_ids = tf.convert_to_tensor(step_ids)
        parent_ids = tf.convert_to_tensor(parent_ids, step_ids.dtype)
        end_token = tf.convert_to_tensor(end_token, step_ids.dtype)
        steps, batch_size, width = tf.unstack(tf.shape(step_ids), 3)
        is_real = tf.range(steps)[:, None, None] < tf.reshape(max_sequence_lengths, [1, -1, 1])

        def go_back(later: Any, step: Any) -> Any:
            beams = later[1]
            tokens, parents, is_inside = step
            beams = tf.where_v2(is_inside, beams, 0)
            return (
                tf.where_v2(is_inside, tf.gather(tokens, beams, batch_dims=1), end_token),
                tf.where_v2(is_inside, tf.gather(parents, beams, batch_dims=1), later[1]),
            )

        last = tf.tile(tf.range(width)[None], [batch_size, 1])
        last.set_shape(step_ids.shape[1:])
        tokens, _ = tf.scan(go_back, (step_ids, parent_ids, is_real), (last, last), reverse=True)
        ends_before = tf.cumsum(tf.cast(tf.equal(tokens, end_token), tf.int32), exclusive=True)
        beams = tf.where_v2(ends_before > 0, end_token, tokens)
        beams.set_shape(step_ids.shape)
        return beams


def image_projective_transform_v2(images: Any, **keywords: Any) -> Any:
    return tf.raw_ops.ImageProjectiveTransformV2(images=images, **keywords)


def sparse_feature_cross_v2(*args: Any, **keywords: Any) -> Any:
    return import_submodule("tensorflow.python.ops.gen_sparse_ops").sparse_cross(*args, **keywords)


def sparse_feature_cross(
    indices: Any,
    values: Any,
    shapes: Any,
    dense: Any,
    hashed_output: bool,
    num_buckets: int,
    **keywords: Any,
) -> Any:
    """TensorFlow has only the later hash. So it crosses positions, and their values are hashed."""
    as_text = {"hashed_output": False, "num_buckets": 0, "hash_key": 0, **keywords}
    if not hashed_output:
        return sparse_feature_cross_v2(indices, values, shapes, dense, **as_text)
    as_text.update(internal_type=tf.int64, out_type=tf.string)
    out_indices, texts, shape = sparse_feature_cross_v2(
        indices, [*map(_positions, values)], shapes, [*map(_positions, dense)], **as_text
    )
    columns = [*values, *dense]
    parts = tf.strings.to_number(tf.strings.split(texts, "_X_").values, tf.int64)
    hashes = tf.constant(_HASH_SEED, tf.int64)
    for column, positions in zip(
        columns, tf.unstack(tf.reshape(parts, [-1, len(columns)]), axis=1)
    ):
        features = tf.gather(_as_numbers(tf.reshape(column, [-1])), positions)
        shifted = tf.bitwise.left_shift(hashes, 10) + tf.bitwise.right_shift(hashes, 4)
        hashes = tf.bitwise.bitwise_xor(hashes, features + _HASH_STEP + shifted)
    buckets = tf.bitcast(hashes, tf.uint64) % tf.constant(num_buckets or 2**63 - 1, tf.uint64)
    return out_indices, tf.bitcast(buckets, tf.int64), shape


def _positions(column: Any) -> Any:
    return tf.reshape(tf.range(tf.size(column, out_type=tf.int64)), tf.shape(column))


def _as_numbers(features: Any) -> Any:
    is_text = features.dtype == tf.string
    return tf.bitcast(tf.fingerprint(features), tf.int64) if is_text else features


TWINS: Dict[str, Callable[..., Any]] = {
    "gather_tree": gather_tree,
    "image_projective_transform_v2": image_projective_transform_v2,
    "sparse_feature_cross": sparse_feature_cross,
    "sparse_feature_cross_v2": sparse_feature_cross_v2,
}
