"""The files of the embedding projector, which does not read events."""

import math
import re
from typing import Any, Dict, List, NamedTuple, Optional, Sequence, Tuple

from ..errors import WarnOnce
from ..system.terminal import printable
from ..values import to_array, to_real_array
from ..wire.scalar_types import quoted
from . import pixels, png
from .value import refusal

CONFIG_NAME = "projector_config.pbtxt"

_MAX_SPRITE_SIDE = 8192  # what the projector's WebGL accepts
_UNSAFE_IN_CELL = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"
_TENSORS = "tensors.tsv"
_LABELS = "metadata.tsv"
_SPRITE = "sprite.png"


class Embedding(NamedTuple):
    files: Dict[str, bytes]
    thumbnail: Tuple[int, ...] = ()
    """The width and height of one image in the sprite."""

    def config_entry(self, name: str, folder: str) -> bytes:
        lines = [f"tensor_name: {quoted(name)}", f"tensor_path: {quoted(f'{folder}/{_TENSORS}')}"]
        if _LABELS in self.files:
            lines.append(f"metadata_path: {quoted(f'{folder}/{_LABELS}')}")
        if self.thumbnail:
            sizes = " ".join(f"single_image_dim: {size}" for size in self.thumbnail)
            lines.append(f"sprite {{ image_path: {quoted(f'{folder}/{_SPRITE}')} {sizes} }}")
        return ("embeddings {\n" + "".join(f"  {line}\n" for line in lines) + "}\n").encode()


def encode(
    tag: str, matrix: Any, labels: Any, images: Any, header: Optional[Sequence[Any]], warn: WarnOnce
) -> Embedding:
    import numpy as np

    points = to_real_array(tag, matrix)
    if points.ndim != 2 or not points.size:
        raise refusal(tag, f"an embedding is points by dimensions, not {points.shape}")
    with np.errstate(over="ignore"):
        points = points.astype(np.float32)
    if not np.isfinite(points).all():
        warn(f"tag {tag!r}: the projector cannot place points with NaN or infinite coordinates")
    line = "\t".join(["%.9g"] * points.shape[1]) + "\n"
    files = {_TENSORS: "".join(line % tuple(point.tolist()) for point in points).encode()}
    if labels is not None:
        files[_LABELS] = _labels(tag, labels, header, len(points))
    if images is None:
        return Embedding(files)

    batch = pixels.arrange(tag, images, given=None, usual=pixels.BATCH, warn=warn)
    count, _, height, width, _ = batch.shape
    if count != len(points):
        raise refusal(tag, f"{count} images for {len(points)} points")
    # The projector wants square cells in a square sprite.
    side = max(height, width)
    across = math.ceil(math.sqrt(count))
    if side * across > _MAX_SPRITE_SIDE:
        raise refusal(tag, f"the images need a sprite over {_MAX_SPRITE_SIDE} pixels wide")
    margins = [(0, 0), (0, 0), (0, side - height), (0, side - width), (0, 0)]
    files[_SPRITE] = png.encode(pixels.grid(np.pad(batch, margins, "constant"), across, across)[0])
    return Embedding(files, (side, side))


def _labels(tag: str, labels: Any, header: Optional[Sequence[Any]], count: int) -> bytes:
    rows = [_cells(tag, row) for row in _without_arrays(tag, labels)]
    if len(rows) != count:
        raise refusal(tag, f"{len(rows)} labels for {count} points")
    numbered = [f"label {n + 1}" for n in range(len(rows[0]))]
    names = numbered if header is None else _cells(tag, header)
    if not names or any(len(row) != len(names) for row in rows):
        raise refusal(tag, f"each point needs {len(names) or 1} label(s)")
    # The projector takes the first line for a header if and only if it has several columns.
    lines = ["\t".join(row) + "\n" for row in ([names] if len(names) > 1 else []) + rows]
    return "".join(lines).encode()


def _without_arrays(tag: str, value: Any) -> Any:
    if hasattr(value, "shape"):
        return to_array(tag, value).tolist()
    return list(value) if isinstance(value, (tuple, range)) else value


def _cells(tag: str, row: Any) -> List[str]:
    row = _without_arrays(tag, row)
    items = [_without_arrays(tag, item) for item in (row if isinstance(row, list) else [row])]
    texts = [x.decode(errors="backslashreplace") if isinstance(x, bytes) else str(x) for x in items]
    # The projector skips blank lines, which would shift every label after them.
    return [
        re.sub(_UNSAFE_IN_CELL, lambda m: printable(m.group()), text)
        if text.strip()
        else repr(text)
        for text in texts
    ]
