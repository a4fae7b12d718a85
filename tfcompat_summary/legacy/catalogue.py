"""Collects what the files in this folder declare, so that a new file needs no registering.

ROWS          its old names
LIBRARIES     a subclass of Library, for each library that needs one
AFTER_IMPORT  for a module's name, a function that makes the changes that no row can express
SIGNS         for other traces in source code, the option that they speak for
"""

import functools
import importlib
import os
from typing import Any, Callable, Dict, List, Tuple

from .engine.journal import Journal
from .engine.rows import Library, Row, RowIndex

# The options that a row or a sign can name.
V1 = "v1"
KERAS_2 = "keras_2"
NOT_V1 = "not v1"  # The program was written for eager mode.
NOT_KERAS_2_2 = "not Keras 2.2"  # It was written for a later Keras 2.


@functools.lru_cache(maxsize=None)
def libraries() -> Dict[str, Library]:
    rows: Dict[str, List[Row]] = {}
    for declared in _declared("ROWS"):
        for row in declared:
            rows.setdefault(row.path.partition(".")[0], []).append(row)
    classes = dict(_items("LIBRARIES"))
    return {name: classes.get(name, Library)(name, own_rows) for name, own_rows in rows.items()}


@functools.lru_cache(maxsize=None)
def index() -> RowIndex:
    """The rows for installed libraries."""
    rows = (row for library in libraries().values() for row in library.rows)
    return RowIndex(row for row in rows if row.sources or row.advice)


def import_hooks() -> List[Tuple[str, Callable[[Any, Journal], None]]]:
    return _items("AFTER_IMPORT")


@functools.lru_cache(maxsize=None)
def signs() -> Dict[str, str]:
    """The keys are spelled as `scanning.uses` spells them."""
    return dict(_items("SIGNS"))


def _items(name: str) -> List[Tuple[str, Any]]:
    return [item for declared in _declared(name) for item in declared.items()]


def _declared(name: str) -> List[Any]:
    files = sorted(os.listdir(os.path.dirname(__file__)))
    stems = [file[:-3] for file in files if file.endswith(".py") and file[0].isalpha()]
    modules = [importlib.import_module(f"{__package__}.{stem}") for stem in stems]
    return [getattr(module, name) for module in modules if hasattr(module, name)]
