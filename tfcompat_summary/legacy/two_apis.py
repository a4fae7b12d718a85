"""The five functions that `tf.summary` has in both TensorFlow 1 and 2, with other meanings.

Each call goes to the version that its arguments fit. If they fit both, graph mode means 1,
and eager mode and `tf.function` mean 2.
"""

import functools
from typing import Any, Callable, Mapping, Sequence

import tensorflow as tf
from tensorflow.python.framework.ops import executing_eagerly_outside_functions
from tensorflow.python.ops import summary_ops_v2

_Function = Callable[..., Any]

_V1_KEYWORDS = {"tensor", "values", "collections", "family"}
_V2_KEYWORDS = {"data", "step", "description", "buckets", "encoding"}


def _means_v1(
    args: Sequence[Any], keywords: Mapping[str, Any], step_at: int, has_max_outputs: bool
) -> bool:
    if not _V2_KEYWORDS.isdisjoint(keywords):
        return False
    if not _V1_KEYWORDS.isdisjoint(keywords) or any(map(_is_collections, args[2:])):
        return True
    if executing_eagerly_outside_functions():
        return False
    # Version 2 works in graphs too, but only with a step.
    step = args[step_at] if len(args) > step_at else None
    if step is not None and (
        tf.is_tensor(step) or not has_max_outputs or "max_outputs" in keywords
    ):
        return False
    return tf.compat.v2.summary.experimental.get_step() is None or _default_writer_is_eager()


def _default_writer_is_eager() -> bool:
    """Such as the one of Keras's callback. No graph can use it, so its step is not for us."""
    writer = getattr(getattr(summary_ops_v2, "_summary_state", None), "writer", None)
    return type(getattr(writer, "_resource", None)).__name__ == "EagerTensor"


def _is_collections(argument: Any) -> bool:
    return isinstance(argument, (list, tuple, set)) and all(isinstance(x, str) for x in argument)


def _either(name: str, v2: _Function, step_at: int = 2, has_max_outputs: bool = False) -> _Function:
    """`step_at` is the step's position in 2. With `has_max_outputs`, 1 has that argument there."""
    v1 = getattr(tf.compat.v1.summary, name)

    def either(*args: Any, **keywords: Any) -> Any:
        return (v1 if _means_v1(args, keywords, step_at, has_max_outputs) else v2)(
            *args, **keywords
        )

    # Or AutoGraph would rewrite this module's functions inside each tf.function.
    unconverted: _Function = tf.autograph.experimental.do_not_convert(either)
    for attribute in ("__name__", "__qualname__", "__doc__"):
        setattr(unconverted, attribute, getattr(v2, attribute))
    unconverted.__module__ = "tensorflow.summary"  # Where pickle will find it.
    return unconverted


scalar = functools.partial(_either, "scalar")
histogram = functools.partial(_either, "histogram")
text = functools.partial(_either, "text")
image = functools.partial(_either, "image", has_max_outputs=True)
audio = functools.partial(_either, "audio", step_at=3, has_max_outputs=True)
