"""The names of filters that Pillow removed in 10."""

from .engine.rows import ON_USE, Row

_SOURCES = {"ANTIALIAS": "LANCZOS", "CUBIC": "BICUBIC", "LINEAR": "BILINEAR"}

ROWS = [
    Row(f"PIL.Image.{old}", (f"PIL.Image:{new}",), when=ON_USE) for old, new in _SOURCES.items()
]
