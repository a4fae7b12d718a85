"""Optional packages, imported when they are needed."""

import importlib
from typing import Any

_PACKAGES = {"PIL": "Pillow", "absl": "absl-py"}


def require(module: str) -> Any:
    top = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != top:
            raise
        package = _PACKAGES.get(top, top)
        raise ModuleNotFoundError(
            f"this needs {package}: pip install {package}", name=top
        ) from None
