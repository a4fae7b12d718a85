"""`scipy.misc`, which read, resized and saved images until scipy 1.3, and Pillow's old filters."""

from ..engine.rows import FOR_OLD_CODE, Row
from . import SHIMS

_OURS = f"{SHIMS}.scipy_images"
_FILTERS = {"ANTIALIAS": "LANCZOS", "CUBIC": "BICUBIC", "LINEAR": "BILINEAR"}

ROWS = [
    # Loggers made their image summaries with this one, so all code sees it.
    Row("scipy.misc.toimage", (f"{_OURS}:toimage",), needs=("PIL",)),
    *(
        Row(f"scipy.misc.{name}", (f"{_OURS}:{name}",), when=FOR_OLD_CODE, needs=("PIL",))
        for name in ("bytescale", "fromimage", "imread", "imresize", "imrotate", "imsave")
    ),
    Row("scipy.ndimage.imread", (f"{_OURS}:imread",), when=FOR_OLD_CODE, needs=("PIL",)),
    *(
        Row(f"scipy.misc.{name}", (f"scipy.special:{name}",), when=FOR_OLD_CODE)
        for name in ("comb", "factorial", "logsumexp")
    ),
    *(
        Row(f"PIL.Image.{old}", (f"PIL.Image:{new}",), when=FOR_OLD_CODE)
        for old, new in _FILTERS.items()
    ),
]
