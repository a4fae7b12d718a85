"""The image functions of `scipy.misc`, on Pillow."""

import numbers
from typing import Any, Optional

from ...environment.optional import require
from ...values import Array, to_real_array

_CHANNELS = {"L": 1, "F": 1, "RGB": 3, "YCbCr": 3, "RGBA": 4, "CMYK": 4}
_DEFAULT_MODES = {1: "L", 3: "RGB", 4: "RGBA"}


def toimage(
    arr: Any,
    high: float = 255,
    low: float = 0,
    cmin: Optional[float] = None,
    cmax: Optional[float] = None,
    pal: Any = None,
    mode: Optional[str] = None,
    channel_axis: Optional[int] = None,
) -> Any:
    """A Pillow image of a 2-D array, or of a 3-D one with 3 or 4 channels on any axis.

    uint8 values are kept. Others are stretched from `cmin`..`cmax`, by default their own
    range, to `low`..`high`. Mode F keeps the values of a 2-D array, as float32.
    """
    if pal is not None or mode not in (None, *_CHANNELS):
        raise ValueError(f"this toimage has no palettes, and only the modes {', '.join(_CHANNELS)}")
    pixels = _channels_last(to_real_array("toimage", arr), channel_axis)
    height, width, channels = pixels.shape
    mode = mode or _DEFAULT_MODES[channels]
    if _CHANNELS[mode] != channels:
        raise ValueError(f"mode {mode} needs {_CHANNELS[mode]} channels, not {channels}")
    if mode == "F":
        pixels = pixels.astype("float32")
    elif pixels.dtype.name != "uint8":
        pixels = _stretch(pixels, cmin, cmax, low, high)
    return require("PIL.Image").frombytes(mode, (width, height), pixels.tobytes())


def _channels_last(array: Array, axis: Optional[int]) -> Array:
    import numpy as np

    if array.ndim == 2:
        return array[:, :, None]
    if axis is None:
        axis = next((array.shape.index(size) for size in (3, 4) if size in array.shape), 0)
    if array.ndim != 3 or array.shape[axis] not in (3, 4):
        raise ValueError(f"an image has 2 axes, or 3 with 3 or 4 channels, not shape {array.shape}")
    return np.moveaxis(array, axis, -1)


def _stretch(
    array: Array, cmin: Optional[float], cmax: Optional[float], low: float, high: float
) -> Array:
    if array.dtype.kind != "f":
        array = array.astype(float)
    cmin = array.min() if cmin is None else cmin
    cmax = array.max() if cmax is None else cmax
    if not 0 <= low <= high <= 255 or cmax < cmin:
        raise ValueError("toimage needs 0 <= low <= high <= 255, and cmin <= cmax")
    scaled = (array - cmin) * (float(high - low) / float(cmax - cmin or 1)) + low
    return (scaled.clip(low, high) + 0.5).astype("uint8")


def bytescale(
    data: Array,
    cmin: Optional[float] = None,
    cmax: Optional[float] = None,
    high: float = 255,
    low: float = 0,
) -> Array:
    """An array as uint8, stretched as by `toimage`."""
    return data if data.dtype.name == "uint8" else _stretch(data, cmin, cmax, low, high)


def fromimage(im: Any, flatten: bool = False, mode: Optional[str] = None) -> Array:
    """A Pillow image as an array; with `flatten`, as one of grey floats."""
    import numpy as np

    if mode is None and im.mode == "P":  # The pixels would be indices into the palette.
        mode = "RGBA" if "transparency" in im.info else "RGB"
    im = im if mode is None else im.convert(mode)
    if flatten or im.mode == "1":
        im = im.convert("F" if flatten else "L")
    return np.array(im)


def imread(name: Any, flatten: bool = False, mode: Optional[str] = None) -> Array:
    with require("PIL.Image").open(name) as image:
        return fromimage(image, flatten, mode)


def imsave(name: Any, arr: Any, format: Optional[str] = None) -> None:
    toimage(arr, channel_axis=2).save(name, format)


def imresize(arr: Any, size: Any, interp: str = "bilinear", mode: Optional[str] = None) -> Array:
    """`size` is a percentage (an int), a fraction (a float), or the height and the width."""
    image = toimage(arr, mode=mode)
    if isinstance(size, numbers.Real):
        factor = size / 100 if isinstance(size, numbers.Integral) else size
        size = image.height * factor, image.width * factor
    return fromimage(image.resize((int(size[1]), int(size[0])), _filter(interp)))


def imrotate(arr: Any, angle: float, interp: str = "bilinear") -> Array:
    """Turn an image counter-clockwise by `angle` degrees."""
    return fromimage(toimage(arr).rotate(angle, _filter(interp)))


def _filter(name: str) -> Any:
    return getattr(require("PIL.Image"), "BICUBIC" if name == "cubic" else name.upper())
