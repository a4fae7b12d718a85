"""The originals that have been fetched. Nothing here downloads."""

import os
from typing import Optional

from ...system import cache
from .wheels import ORIGINALS

FETCH_COMMAND = "tfcompat-summary fetch"


def place_of(key: str) -> str:
    return cache.place("originals", key)


def folder_of(key: str) -> Optional[str]:
    """The folder that holds an original's packages, or None. A folder that exists is whole."""
    return place_of(key) if key in ORIGINALS and os.path.isdir(place_of(key)) else None


def how_to_fetch(key: str) -> str:
    """The end of a sentence about something that needs an original which is not there."""
    return f"needs {ORIGINALS[key].title}, which `{FETCH_COMMAND}` puts into the cache"
