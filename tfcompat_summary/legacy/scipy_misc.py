"""`scipy.misc`, with which programs read, resized and saved images until scipy 1.3."""

from .engine.rows import ON_USE, Row

_OURS = f"{__package__}.shims.scipy_images"

ROWS = [
    Row("scipy.misc.toimage", (f"{_OURS}:toimage",), needs=("PIL",)),
    *(
        Row(f"scipy.misc.{name}", (f"{_OURS}:{name}",), when=ON_USE, needs=("PIL",))
        for name in ("bytescale", "fromimage", "imread", "imresize", "imrotate", "imsave")
    ),
    Row("scipy.ndimage.imread", (f"{_OURS}:imread",), when=ON_USE, needs=("PIL",)),
    *(
        Row(f"scipy.misc.{name}", (f"scipy.special:{name}",), when=ON_USE)
        for name in ("comb", "factorial", "logsumexp")
    ),
]
