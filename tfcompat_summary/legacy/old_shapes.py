"""Static shapes that TensorFlow 1 knew, and that TensorFlow 2 leaves open."""

import functools
from typing import Any

from .engine.journal import Journal


def restore(v1: Any, journal: Journal) -> None:
    transpose = v1.nn.conv2d_transpose

    @functools.wraps(transpose)
    def conv2d_transpose(*args: Any, **keywords: Any) -> Any:
        """TensorFlow 2 takes the batch size from the input, though `output_shape` gives it."""
        from tensorflow.python.framework.tensor_util import constant_value_as_shape

        output = transpose(*args, **keywords)
        if not v1.executing_eagerly() and output.op.type == "Conv2DBackpropInput":
            shape = constant_value_as_shape(output.op.inputs[0])
            if output.shape.is_compatible_with(shape):
                output.set_shape(shape)
        return output

    journal.set(v1.nn, "conv2d_transpose", conv2d_transpose)
