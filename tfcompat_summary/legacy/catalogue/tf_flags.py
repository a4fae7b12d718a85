"""What programs did with `tf.flags` until TensorFlow 1.4."""

from ..engine.rows import ATTRIBUTE, DIFFERS, FAILS, METHOD, Change, Hook
from . import SHIMS

_OURS = f"{SHIMS}.flags_1_4"

HOOKS = [Hook("tensorflow.python.platform.flags", f"{SHIMS}.flag_defaults:keep_types")]

CHANGES = [
    Change(
        form=ATTRIBUTE,
        names=("__flags",),
        what="held the values of the program's flags, in TensorFlow 1.4",
        source=f"{_OURS}:values_of",
        effect=DIFFERS,
        unless=("_value", "default", "value"),
    ),
    Change(
        form=METHOD,
        names=("_parse_flags",),
        what="was a method of `FLAGS`, in TensorFlow 1.4",
        source=f"{_OURS}:parser_of",
        effect=FAILS,
    ),
]
