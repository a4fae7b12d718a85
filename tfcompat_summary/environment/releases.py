"""Which release of a library is installed, found without importing it."""

import functools
import os
import re
import sys
from typing import Dict, Tuple

_METADATA_FOLDER = re.compile(r"(\w+)-(\d[^-]*?)(?:-py[\d.]+)?\.(?:dist|egg)-info")


def is_at_least(distribution: str, release: str) -> bool:
    """False if it is not installed. "python" is this Python."""
    if distribution == "python":
        return sys.version_info >= _numbers(release)
    found = (_installed_in(folder).get(distribution.lower()) for folder in sys.path)
    return _numbers(next(filter(None, found), "")) >= _numbers(release)


def _numbers(release: str) -> Tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", release)))


@functools.lru_cache(maxsize=None)
def _installed_in(folder: str) -> Dict[str, str]:
    try:
        names = os.listdir(folder or ".")
    except OSError:
        return {}
    matches = (_METADATA_FOLDER.fullmatch(name) for name in names if name.endswith("-info"))
    return {match.group(1).lower(): match.group(2) for match in matches if match}
