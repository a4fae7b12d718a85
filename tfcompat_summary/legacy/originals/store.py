"""The originals that have been fetched. Nothing here downloads."""

import os
from typing import List, Optional

from ...system import cache
from .wheels import ORIGINALS

FETCH_COMMAND = "tfcompat-summary fetch"


def place_of(key: str) -> str:
    return cache.place("originals", key)


def folder_of(key: str) -> Optional[str]:
    """The folder that holds an original's packages, or None. Each of them is whole."""
    return place_of(key) if key in ORIGINALS and os.path.isdir(place_of(key)) else None


def later_folders(key: str) -> List[str]:
    """The folders that an original lacks, because an earlier release of ours has fetched it."""
    home = folder_of(key)
    folders = [folder for wheel in ORIGINALS[key].wheels for folder in wheel.folders]
    return [folder for folder in folders if home and not os.path.isdir(os.path.join(home, folder))]


def how_to_fetch(key: str) -> str:
    """The end of a sentence about something that needs an original which is not there."""
    return f"needs {ORIGINALS[key].title}, which `{FETCH_COMMAND}` puts into the cache"
