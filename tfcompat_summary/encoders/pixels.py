"""Arrays in any layout and number type, as 8-bit pixels with the channels last."""

from typing import Any, Optional, Sequence

from ..errors import WarnOnce
from ..values import Array, to_real_array
from .value import check_size, refusal

IMAGE = ("CHW", "HWC", "HW")
BATCH = ("NCHW", "NHWC", "NHW")
VIDEO = ("NTCHW", "NTHWC")


def arrange(
    tag: str, value: Any, given: Optional[str], usual: Sequence[str], warn: WarnOnce
) -> Array:
    """`value` as uint8 with the axes N, T, H, W and C.

    Without a `given` layout, the first of the `usual` ones that fits the shape is taken.
    """
    if hasattr(value, "getbands"):  # It is a Pillow image, whose layout is known.
        is_plain = value.mode in ("L", "RGB", "RGBA", "F") or value.mode.startswith("I")
        value = value if is_plain else value.convert("RGBA")
        given = "HW" if len(value.getbands()) == 1 else "HWC"
    array = to_real_array(tag, value)
    layout = _layout(tag, array.shape, given, usual)
    if not array.size:
        raise refusal(tag, f"an image of shape {array.shape} has no pixels")
    check_size(tag, array.size)
    missing = [axis for axis in "NTHWC" if axis not in layout]
    array = to_bytes(tag, array, warn).reshape(array.shape + (1,) * len(missing))
    return array.transpose([[*layout, *missing].index(axis) for axis in "NTHWC"])


def _layout(tag: str, shape: Sequence[int], given: Optional[str], usual: Sequence[str]) -> str:
    def fits(layout: str, channels: Sequence[int]) -> bool:
        return len(layout) == len(shape) and dict(zip(layout, shape)).get("C", 1) in channels

    if given is None:
        for layout in usual:
            if fits(layout, (1, 3, 4)):
                return layout
        expected = f"{', '.join(usual)} with 1, 3 or 4 channels"
        raise refusal(tag, f"shape {shape} is none of {expected}; name its axes with dataformats")
    layout = str(given).upper()
    allowed = {"N", *usual[0]}
    if not {"H", "W"} <= set(layout) <= allowed or len(set(layout)) < len(layout):
        raise refusal(tag, f"dataformats {given!r} must name axes as in {usual[0]}")
    if not fits(layout, (1, 2, 3, 4)):
        raise refusal(tag, f"shape {shape} is not {layout} with 1 to 4 channels")
    return layout


def to_bytes(tag: str, array: Array, warn: WarnOnce) -> Array:
    """Floats, and masks of 0 and 1, run up to 1. Other integers run up to 255."""
    import numpy as np

    if array.dtype == np.uint8:
        return array
    low = array.min()
    high = array.max()
    top = 255 if array.dtype.kind in "iu" and high > 1 else 1
    with np.errstate(all="ignore"):
        scaled = np.multiply(array, 255 / top, dtype=np.float32)
        if not -0.002 * top <= low <= high <= 1.002 * top:
            warn(f"tag {tag!r}: pixels of {array.dtype} run from 0 to {top}; others are clipped")
            scaled = np.nan_to_num(scaled.clip(0, 255))
        elif low < 0 or high > top:
            scaled = scaled.clip(0, 255)
    return np.rint(scaled, out=scaled).astype(np.uint8)


def grid(batch: Array, columns: int, rows: Optional[int] = None) -> Array:
    """The items along the first axis side by side, row by row: NTHWC to THWC."""
    import numpy as np

    count, frames, height, width, channels = batch.shape
    if count == 1:
        return batch[0]
    rows = rows or -(-count // columns)
    cells = np.zeros((rows * columns, *batch.shape[1:]), np.uint8)
    cells[:count] = batch
    cells = cells.reshape((rows, columns, frames, height, width, channels))
    return cells.transpose(2, 0, 3, 1, 4, 5).reshape(frames, rows * height, -1, channels)
