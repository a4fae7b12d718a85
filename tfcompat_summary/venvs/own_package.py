"""Packs the running copy of this package as a wheel, to install in an environment.

It cannot be fetched again: no registry has it, and the wheel or git URL it came from may be gone.
"""

import functools
import os
import sys
import zlib
from pathlib import Path
from typing import Iterator, Tuple

from .._version import __version__

NAME = "tfcompat_summary"
_FOLDER = Path(__file__).parents[1]
_WHEEL_FILE = f"Wheel-Version: 1.0\nGenerator: {NAME}\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@functools.lru_cache(maxsize=None)
def fingerprint() -> str:
    """Return a checksum of our code, so that no environment runs a copy from before an upgrade."""
    checksum = 0
    for _, content in _files():
        checksum = zlib.crc32(content, checksum)
    return f"{checksum:08x}"


def write_wheel(folder: Path) -> Path:
    import zipfile

    installed = metadata_folder()
    info = f"{NAME}-{__version__}.dist-info"
    path = folder / f"{NAME}-{__version__}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for source, content in _files():
            wheel.writestr(os.path.relpath(source, _FOLDER.parent), content)
        for name in ("METADATA", "entry_points.txt"):
            wheel.writestr(f"{info}/{name}", (installed / name).read_bytes())
        wheel.writestr(f"{info}/WHEEL", _WHEEL_FILE)
        names = [*wheel.namelist(), f"{info}/RECORD"]
        wheel.writestr(names[-1], "".join(f"{name},,\n" for name in names))
    return path


def _files() -> Iterator[Tuple[str, bytes]]:
    for parent, folders, names in os.walk(_FOLDER):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            # Each start of `run --tf` reads all these files, which is quicker without a buffer.
            with open(os.path.join(parent, name), "rb", buffering=0) as file:
                yield file.name, file.read()


def metadata_folder() -> Path:
    # An editable install keeps its metadata apart from its code.
    for folder in [_FOLDER.parent, *map(Path, sys.path)]:
        for path in folder.glob(f"{NAME}-{__version__}.dist-info"):
            return path
    raise ImportError(f"this needs {NAME} to be installed, with its matrix extra")
