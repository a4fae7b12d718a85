"""`scipy.misc`'s images until scipy 1.3, Pillow's old filters, and what imageio once saved."""

from ..engine.rows import CALL, FOR_OLD_CODE, MAY_FAIL, Change, Row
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

CHANGES = [
    Change(
        form=CALL,
        names=("imageio.imsave", "imageio.imwrite", "skimage.io.imsave"),
        what="scaled floats and wide integers to bytes",
        source=f"{SHIMS}.image_files:with_bytes",
        effect=MAY_FAIL,
        error="cannot write mode [FI]|Cannot handle this data type|write images with one color",
        since=("imageio", "2.28"),
    )
]
