"""The helpers that programs import from tensorboardX's `utils` and `x2num`."""

from typing import Any

from ...encoders import image
from ...values import Array, to_array


def figure_to_image(figures: Any, close: bool = True) -> Array:
    """The pixels of a matplotlib figure as CHW, or of a list of them as NCHW."""
    batch = image.render_figures("figure_to_image", figures, close)[:, 0].transpose(0, 3, 1, 2)
    return batch if isinstance(figures, (list, tuple)) else batch[0]


def make_np(x: Any) -> Array:
    return to_array("make_np", x)
