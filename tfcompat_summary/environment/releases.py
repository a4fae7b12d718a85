"""Which release of a library is installed, found without importing it."""

import functools
import os
import re
import sys
from typing import Dict, Iterator, Tuple

Release = Tuple[int, ...]
"""The numbers of a version, such as (2, 16, 1). It is empty for what is not installed."""

_METADATA_FOLDER = r"(\w+)-(\d[^-]*?)(?:-py[\d.]+)?\.(?:dist|egg)-info"


def is_at_least(distribution: str, release: str) -> bool:
    """False if it is not installed."""
    return release_of(distribution) >= numbers(release)


def release_of(distribution: str) -> Release:
    """It goes by its name with underscores. "python" is this Python."""
    if distribution == "python":
        return sys.version_info[:3]
    versions = (installed.get(distribution.lower()) for installed in on_the_path())
    return numbers(next(filter(None, versions), ""))


def numbers(version: str) -> Release:
    """Those with which a version starts. Builds from source append all sorts of things."""
    match = re.match(r"\d+(\.\d+)*", version)
    return tuple(map(int, match.group().split("."))) if match else ()


def on_the_path() -> Iterator[Dict[str, str]]:
    """For each folder of `sys.path`, the versions of its distributions by their names."""
    # Listing the folders takes under 1 ms. importlib.metadata takes 65 ms, and needs Python 3.8.
    for folder in sys.path:
        try:
            path = os.path.abspath(folder or ".")
            yield _installed_in(path, os.stat(path).st_mtime_ns)
        except OSError:
            continue


@functools.lru_cache(maxsize=256)
def _installed_in(folder: str, changed_at: int) -> Dict[str, str]:
    """The time makes it look again once something has been installed, as a notebook may do."""
    names = sorted(name for name in os.listdir(folder) if name.endswith("-info"))
    versions: Dict[str, str] = {}
    for match in filter(None, (re.fullmatch(_METADATA_FOLDER, name) for name in names)):
        versions.setdefault(match.group(1).lower(), match.group(2))
    return versions
