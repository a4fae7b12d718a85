"""Images, batches of them, figures and videos. Pillow is needed only to draw and for video."""

import io
import sys
from typing import Any, Optional, Sequence

from ..environment.optional import require
from ..errors import WarnOnce
from ..system.terminal import printable
from ..values import Array, to_float, to_real_array
from ..wire import fields, proto
from ..wire.fields import Image
from . import pixels, png
from .value import Value, check_size, refusal

KIND = "image"

_GRID_COLUMNS = 8


def _value(tag: str, shape: Sequence[int], file: bytes) -> Value:
    message = b"".join(map(proto.integer, (Image.HEIGHT, Image.WIDTH, Image.COLORSPACE), shape))
    message += proto.nested(Image.ENCODED_IMAGE_STRING, file)
    return Value(tag, KIND, proto.nested(fields.Value.IMAGE, message))


def _of_batch(tag: str, batch: Array) -> Value:
    picture = pixels.grid(batch, min(len(batch), _GRID_COLUMNS))[0]
    return _value(tag, picture.shape, png.encode(picture))


def encode(tag: str, image: Any, layout: Optional[str], warn: WarnOnce) -> Value:
    return _of_batch(tag, pixels.arrange(tag, image, layout, pixels.IMAGE + pixels.BATCH[:2], warn))


def encode_batch(tag: str, images: Any, layout: Optional[str], warn: WarnOnce) -> Value:
    if layout is not None and isinstance(images, (list, tuple)) and "N" not in layout.upper():
        layout = "N" + layout  # As in tensorboardX, the layout describes one item of a list.
    return _of_batch(tag, pixels.arrange(tag, images, layout, pixels.BATCH, warn))


def encode_with_boxes(
    tag: str,
    image: Any,
    boxes: Any,
    labels: Optional[Sequence[Any]],
    rescale: float,
    layout: Optional[str],
    warn: WarnOnce,
) -> Value:
    import numpy as np

    corners = to_real_array(tag, boxes).astype(float)
    if corners.ndim == 2 and corners.shape[1] > 4:  # Detectors add a score and a class.
        corners = corners[:, :4]
    if (corners.size and corners.shape[-1:] != (4,)) or not np.isfinite(corners).all():
        raise refusal(tag, f"boxes are rows of finite x1, y1, x2, y2; got shape {corners.shape}")
    corners = corners.reshape(-1, 4)
    names = [labels] if isinstance(labels, str) else labels
    if names is not None and len(names) != len(corners):
        raise refusal(tag, f"{len(names)} labels for {len(corners)} boxes")
    if not 0 < to_float(tag, rescale, "rescale") < 1e4:
        raise refusal(tag, f"cannot rescale by {rescale}")

    picture = _to_pillow(
        pixels.grid(pixels.arrange(tag, image, layout, pixels.IMAGE, warn), _GRID_COLUMNS)[0]
    )
    size = [max(int(side * rescale), 1) for side in picture.size]
    check_size(tag, size[0] * size[1] * 3)
    picture = picture.resize(size, require("PIL.Image").LANCZOS)
    draw = require("PIL.ImageDraw").Draw(picture)
    for index, box in enumerate((corners * rescale).clip(-2 * max(size), 2 * max(size))):
        (left, right) = sorted(box[::2])
        (top, bottom) = sorted(box[1::2])
        draw.rectangle((left, top, right, bottom), outline="red", width=2)
        if names is not None:
            _draw_label(draw, printable(str(names[index])), left, top)
    drawn = np.asarray(picture)
    return _value(tag, drawn.shape, png.encode(drawn))


def _draw_label(draw: Any, text: str, left: float, top: float) -> None:
    font = draw.getfont()
    if not hasattr(font, "path"):  # Pillow's bitmap font has only Latin-1.
        text = text.encode("latin-1", "backslashreplace").decode("latin-1")
    width, height = font.getbbox(text)[2:] if hasattr(font, "getbbox") else font.getsize(text)
    left = max(left, 0)
    top = max(top - height - 2, 0)
    draw.rectangle((left, top, left + width + 3, top + height + 2), fill="red")
    draw.text((left + 2, top), text, fill="white")


def _to_pillow(picture: Array) -> Any:
    result = require("PIL.Image").fromarray(picture[..., 0] if picture.shape[2] == 1 else picture)
    return result.convert("RGB" if picture.shape[2] in (1, 3) else "RGBA")


def encode_figures(tag: str, figures: Any, close: bool) -> Value:
    return _of_batch(tag, render_figures(tag, figures, close))


def render_figures(tag: str, figures: Any, close: bool) -> Array:
    """The pixels of one figure or several, as NTHWC. The smaller ones are padded with white."""
    import numpy as np

    figures = list(figures) if isinstance(figures, (list, tuple)) else [figures]
    if not figures or not all(hasattr(figure, "savefig") for figure in figures):
        raise TypeError(f"tag {tag!r}: expected a matplotlib figure, or a list of them")
    pictures = [_render(figure) for figure in figures]
    height, width = (max(picture.shape[axis] for picture in pictures) for axis in (0, 1))
    batch = np.full((len(pictures), 1, height, width, 3), 255, np.uint8)
    for cell, picture in zip(batch, pictures):
        cell[0, : picture.shape[0], : picture.shape[1]] = picture
    if close and "matplotlib.pyplot" in sys.modules:  # Only pyplot keeps figures alive.
        for figure in figures:
            sys.modules["matplotlib.pyplot"].close(figure)
    return batch


def _render(figure: Any) -> Array:
    import numpy as np

    own_canvas = figure.canvas
    try:
        canvas = require("matplotlib.backends.backend_agg").FigureCanvasAgg(figure)
        data, (width, height) = canvas.print_to_buffer()
    finally:
        figure.canvas = own_canvas
    return np.frombuffer(data, np.uint8).reshape(height, width, 4)[..., :3]


def encode_video(tag: str, video: Any, fps: Any, layout: Optional[str], warn: WarnOnce) -> Value:
    """An animated GIF, which TensorBoard plays among the images."""
    rate = to_float(tag, fps, "frame rate")
    if not rate >= 0.01:
        raise refusal(tag, f"cannot play at {fps} frames a second")
    if rate > 50:
        warn(f"tag {tag!r}: browsers play a GIF at 50 frames a second at most")
    batch = pixels.arrange(tag, video, layout, (*pixels.VIDEO, "TCHW", "THWC"), warn)
    # The videos form a near-square grid, whose sides are powers of two.
    rows = 2 ** ((len(batch).bit_length() - 1) // 2)
    frames = pixels.grid(batch, 2 ** (len(batch) - 1).bit_length() // rows, rows)
    # Without `quantize`, older Pillow dithers to the 216 colours of the web.
    first, *rest = [_to_pillow(frame).convert("RGB").quantize(256) for frame in frames]
    file = io.BytesIO()
    milliseconds = 10 * max(round(100 / rate), 2)
    first.save(file, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0)
    return _value(tag, frames.shape[1:], file.getvalue())
