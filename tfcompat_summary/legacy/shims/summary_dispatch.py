"""The five summary ops that both versions of TensorFlow have, with different meanings.

Each call goes to the version that its arguments fit. If they fit both, graph mode means version 1,
and eager mode and `tf.function` mean version 2.
"""

import functools
from types import SimpleNamespace
from typing import Any, Callable, Mapping, Sequence

from ...environment import quirks
from ..catalogue.tf1_summary import KINDS_IN_BOTH
from ..engine.sources import resolve

_V1_KEYWORDS = {"tensor", "values", "collections", "family"}
_V2_KEYWORDS = {"data", "step", "description", "buckets", "encoding"}

_Function = Callable[..., Any]


def _means_v1(
    tf: Any, args: Sequence[Any], keywords: Mapping[str, Any], step_at: int, has_max_outputs: bool
) -> bool:
    if not _V2_KEYWORDS.isdisjoint(keywords):
        return False
    if not _V1_KEYWORDS.isdisjoint(keywords) or any(map(_is_collections, args[2:])):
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


@functools.lru_cache(maxsize=None)
def on_tf1() -> SimpleNamespace:
    return SimpleNamespace(**{kind: _either_on_tf1(kind) for kind in KINDS_IN_BOTH})


def _either_on_tf1(kind: str) -> _Function:
    """TensorFlow 1's op, unless the call has version 2's keywords, or our writer is the default."""
    from ...writer.defaults import current

    v1 = resolve([f"tensorflow.python.summary.summary:{kind}"])  # The public name would warn.

    @quirks.not_converted
    @functools.wraps(v1)
    def either(*args: Any, **keywords: Any) -> Any:
        has_writer = current.writer is not None and _V1_KEYWORDS.isdisjoint(keywords)
        if not has_writer and _V2_KEYWORDS.isdisjoint(keywords):
            return v1(*args, **keywords)
        return resolve([f"tfcompat_summary.summary:{kind}"])(*args, **keywords)

    either.__module__ = "tensorflow.summary"  # This is where pickle will look for it.
    return either
