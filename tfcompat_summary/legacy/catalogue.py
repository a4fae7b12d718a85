"""Collects the rows of all the files in this folder, so that a new file needs no registering."""

import functools
import importlib
import os
from typing import Dict, List, Type

from ..patching.rows import Library, Row


@functools.lru_cache(maxsize=None)
def libraries() -> List[Library]:
    """Each library with its rows. A file's `LIBRARIES` names those that have a class."""
    rows: Dict[str, List[Row]] = {}
    classes: Dict[str, Type[Library]] = {}
    for file in sorted(os.listdir(os.path.dirname(__file__))):
        if file.endswith(".py") and file[0].isalpha():
            module = importlib.import_module(f"{__package__}.{file[:-3]}")
            classes.update(getattr(module, "LIBRARIES", {}))
            for row in getattr(module, "ROWS", ()):
                rows.setdefault(row.path.partition(".")[0], []).append(row)
    return [classes.get(name, Library)(name, own_rows) for name, own_rows in rows.items()]
