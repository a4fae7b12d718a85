"""The loss of a linear-chain conditional random field, and its best path."""

from typing import Any, List, Tuple

from ...environment.optional import require
from ...values import Array


def crf_log_likelihood(
    inputs: Any, tag_indices: Any, sequence_lengths: Any, transition_params: Any = None
) -> Tuple[Any, Any]:
    """Each sequence's log-likelihood, from scores by batch, step and tag; and the transitions."""
    tf = require("tensorflow").compat.v1
    inputs = tf.convert_to_tensor(inputs)
    tag_count, transitions = int(inputs.shape[2]), transition_params
    if transitions is None:
        transitions = tf.get_variable("transitions", [tag_count, tag_count])
    is_real = tf.sequence_mask(sequence_lengths, tf.shape(inputs)[1])
    tags = tf.one_hot(tag_indices, tag_count, dtype=inputs.dtype)
    tags *= tf.cast(is_real, inputs.dtype)[:, :, None]
    moves = tf.tensordot(tags[:, :-1], transitions, 1) * tags[:, 1:]
    given_path = tf.reduce_sum(inputs * tags, [1, 2]) + tf.reduce_sum(moves, [1, 2])

    def extend(step: Any, paths: Any) -> Any:
        longer = tf.reduce_logsumexp(paths[:, :, None] + transitions, 1) + steps.read(step)
        return step + 1, tf.where(is_real[:, step], longer, paths)

    # The gradient of a slice of `inputs` would have the size of all steps, in each step.
    steps = tf.TensorArray(inputs.dtype, tf.shape(inputs)[1]).unstack(
        tf.transpose(inputs, [1, 0, 2])
    )
    _, paths = tf.while_loop(lambda step, _: step < steps.size(), extend, (1, inputs[:, 0]))
    all_paths = tf.reduce_logsumexp(paths, 1) * tf.cast(is_real[:, 0], inputs.dtype)
    return given_path - all_paths, transitions


def viterbi_decode(score: Array, transition_params: Array) -> Tuple[List[int], Any]:
    """The best tags for one sequence's scores by step and tag, and that path's score."""
    best, choices = score[0], []
    for row in score[1:]:
        candidates = best[:, None] + transition_params
        best = candidates.max(0) + row
        choices.append(candidates.argmax(0))
    path = [best.argmax()]
    for chosen in reversed(choices):
        path.append(chosen[path[-1]])
    return path[::-1], best.max()
