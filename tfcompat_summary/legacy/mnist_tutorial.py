"""The loader of the MNIST tutorial, with which most of TensorFlow 1's examples begin."""

from .engine.rows import ON_USE, Row

_OURS = f"{__package__}.shims.mnist"

ROWS = [
    Row(f"tensorflow.{path}", (_OURS,), _OURS, ON_USE)
    for path in ("examples.tutorials.mnist.input_data", "contrib.learn.python.learn.datasets.mnist")
]
