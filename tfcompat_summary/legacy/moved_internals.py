"""Private names of TensorFlow that old libraries, such as TFLearn, import."""

from .engine.rows import ON_USE, Row

_PYTHON = "tensorflow.python"
_SOURCES = {
    "util.nest.is_sequence": "nest.is_nested",
    **{f"ops.control_flow_ops.{name}": name for name in ("Assert", "case", "cond", "while_loop")},
    **{f"ops.array_ops.{name}": name for name in ("stack", "unstack")},
}

ROWS = [
    Row(f"{_PYTHON}.{path}", (f"tensorflow:compat.v1.{source}",), when=ON_USE)
    for path, source in _SOURCES.items()
]
