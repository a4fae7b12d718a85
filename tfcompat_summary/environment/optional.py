"""Optional packages: whether the program has imported them, and importing them when needed."""

import importlib
import sys
from typing import Any

_DISTRIBUTIONS = {"PIL": "Pillow", "absl": "absl-py"}


def imported(name: str) -> Any:
    """The module, if the program has finished importing it; otherwise None."""
    module = sys.modules.get(name)
    half_done = getattr(getattr(module, "__spec__", None), "_initializing", False)
    return None if half_done else module


def require(module: str) -> Any:
    """Import a module. If its package is missing, the error says what to install."""
    top = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != top:
            raise
        package = _DISTRIBUTIONS.get(top, top)
        message = f"this needs {package}: pip install {package}"
        raise ModuleNotFoundError(message, name=top) from None
