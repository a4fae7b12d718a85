"""TensorFlow 1's summary ops, five of which TensorFlow 2 also has, with other meanings.

Each call of those goes to the version that its arguments fit. If they fit both, graph mode
means version 1, and eager mode and `tf.function` mean version 2.
"""

import functools
from typing import Any, Callable, Mapping, Sequence

from ..environment import quirks
from .engine.rows import WRAP, Row
from .tf2_summary import IN_BOTH, SUMMARY, V1_KEYWORDS, V2_KEYWORDS

_ONLY_IN_V1 = ("summary.tensor_summary", "summary.merge", "summary.merge_all")

ROWS = [
    Row(f"tensorflow.summary.{name}", (f"{__name__}:{name}",), f"{SUMMARY}:{name}", WRAP)
    for name in IN_BOTH
]
ROWS += [Row(f"tensorflow.{name}", (f"tensorflow:compat.v1.{name}",)) for name in _ONLY_IN_V1]

_Function = Callable[..., Any]


def _means_v1(
    tf: Any, args: Sequence[Any], keywords: Mapping[str, Any], step_at: int, has_max_outputs: bool
) -> bool:
    if not V2_KEYWORDS.isdisjoint(keywords):
        return False
    if not V1_KEYWORDS.isdisjoint(keywords) or any(map(_is_collections, args[2:])):
        return True
    if quirks.is_eager_outside_functions():
        return False
    # Version 2 works in graphs too, but only with a step.
    step = args[step_at] if len(args) > step_at else None
    could_be_max_outputs = has_max_outputs and "max_outputs" not in keywords
    if step is not None and (tf.is_tensor(step) or not could_be_max_outputs):
        return False
    # No graph can use an eager writer, such as that of Keras's callback, so its step is not ours.
    return tf.compat.v2.summary.experimental.get_step() is None or quirks.default_writer_is_eager()


def _is_collections(argument: Any) -> bool:
    return isinstance(argument, (list, tuple, set)) and all(isinstance(x, str) for x in argument)


def _either(name: str, v2: _Function, step_at: int = 2, has_max_outputs: bool = False) -> _Function:
    """`step_at` is the step's position in version 2, where version 1 may have `max_outputs`."""
    import tensorflow as tf

    v1 = getattr(tf.compat.v1.summary, name)

    def either(*args: Any, **keywords: Any) -> Any:
        is_v1 = _means_v1(tf, args, keywords, step_at, has_max_outputs)
        return (v1 if is_v1 else v2)(*args, **keywords)

    # Otherwise AutoGraph would rewrite this module's functions inside each tf.function.
    unconverted: _Function = tf.autograph.experimental.do_not_convert(either)
    for attribute in ("__name__", "__qualname__", "__doc__"):
        setattr(unconverted, attribute, getattr(v2, attribute))
    unconverted.__module__ = "tensorflow.summary"  # This is where pickle will look for it.
    return unconverted


scalar = functools.partial(_either, "scalar")
histogram = functools.partial(_either, "histogram")
text = functools.partial(_either, "text")
image = functools.partial(_either, "image", has_max_outputs=True)
audio = functools.partial(_either, "audio", step_at=3, has_max_outputs=True)
