"""The decoder loop and the losses of `tf.contrib.legacy_seq2seq`."""

from typing import Any, Callable, List, Optional, Sequence, Tuple

from ...environment.optional import require

tf = require("tensorflow").compat.v1

_Loss = Optional[Callable[..., Any]]
_TINY = 1e-12  # It keeps a sequence whose weights are all 0 from giving NaN.


def rnn_decoder(
    decoder_inputs: Sequence[Any],
    initial_state: Any,
    cell: Any,
    loop_function: Optional[Callable[[Any, int], Any]] = None,
    scope: Any = None,
) -> Tuple[List[Any], Any]:
    """Call `cell` on each input, or from the second on what `loop_function` makes of its output."""
    outputs: List[Any] = []
    state = initial_state
    with tf.variable_scope(scope or "rnn_decoder") as variables:
        for step, value in enumerate(decoder_inputs):
            if outputs and loop_function is not None:
                with tf.variable_scope("loop_function", reuse=True):
                    value = loop_function(outputs[-1], step)
            if outputs:
                variables.reuse_variables()
            output, state = cell(value, state)
            outputs.append(output)
    return outputs, state


def sequence_loss_by_example(
    logits: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    average_across_timesteps: bool = True,
    softmax_loss_function: _Loss = None,
    name: Optional[str] = None,
) -> Any:
    """The weighted cross-entropy of each sequence. The lists have one tensor for each step."""
    if not len(logits) == len(targets) == len(weights):
        lengths = f"{len(logits)}, {len(targets)} and {len(weights)}"
        raise ValueError(f"logits, targets and weights must have one length, not {lengths}")
    loss = softmax_loss_function or _cross_entropy
    with tf.name_scope(name, "sequence_loss_by_example"):
        steps = zip(logits, targets, weights)
        total = tf.add_n([loss(labels=y, logits=x) * weight for x, y, weight in steps])
        return total / (tf.add_n(list(weights)) + _TINY) if average_across_timesteps else total


def sequence_loss(
    logits: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    softmax_loss_function: _Loss = None,
    name: Optional[str] = None,
) -> Any:
    """The mean or the sum of `sequence_loss_by_example`."""
    with tf.name_scope(name, "sequence_loss"):
        losses = sequence_loss_by_example(
            logits, targets, weights, average_across_timesteps, softmax_loss_function
        )
        return tf.reduce_mean(losses) if average_across_batch else tf.reduce_sum(losses)


def _cross_entropy(labels: Any, logits: Any) -> Any:
    labels = tf.reshape(labels, [-1])
    return tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)
