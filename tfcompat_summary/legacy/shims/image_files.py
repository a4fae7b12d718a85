"""Saving an array that is not of bytes, as imageio and scikit-image did."""

from functools import partial
from typing import Any

import numpy as np

_IMAGE_KEYWORDS = ("arr", "im")


def with_bytes(call: "partial[Any]") -> "partial[Any]":
    args = [*call.args[:1], *map(_as_bytes, call.args[1:2]), *call.args[2:]]
    given = {key: _as_bytes(call.keywords[key]) for key in _IMAGE_KEYWORDS if key in call.keywords}
    return partial(call.func, *args, **{**call.keywords, **given})


def _as_bytes(image: Any) -> Any:
    """Floats from 0 to 1 keep their brightness. Any other image is stretched to the full range."""
    image = np.asarray(image)
    low, high = np.nanmin(image), np.nanmax(image)
    if image.shape[2:] == (1,):
        image = image[:, :, 0]
    if image.dtype.kind == "f" and low >= 0 and high <= 1:
        low, high = 0, 1
    elif image.dtype == np.uint8 or low == high:
        return image.astype(np.uint8)
    share = (image.astype(float) - low) / (float(high) - float(low))
    return np.ceil(share * 255 - 0.5).astype(np.uint8)
