"""Optional packages: whether the program has imported them, and importing them when needed."""

import importlib
import re
import sys
from typing import Any

_DISTRIBUTIONS = {
    "PIL": "Pillow",
    "absl": "absl-py",
    "tensorflow_addons": "tensorflow-addons",
    "tensorflow_estimator": "tensorflow-estimator",
    "tf_keras": "tf-keras",
    "yaml": "PyYAML",
}


def imported(name: str) -> Any:
    """The module, if the program has finished importing it; otherwise None."""
    module = sys.modules.get(name)
    half_done = getattr(getattr(module, "__spec__", None), "_initializing", False)
    return None if half_done else module


def import_submodule(name: str) -> Any:
    """Import as `from package import module` does, since `import_module` may load a second copy."""
    package, _, child = name.rpartition(".")
    return getattr(__import__(package, fromlist=[child]), child)


def is_installed_file(path: str) -> bool:
    """Whether it belongs to an installed package, and not to the user's own code."""
    return re.search(r"[\\/](site|dist)-packages[\\/]", path) is not None


def distribution_of(package: str) -> str:
    """The name by which pip knows a package."""
    return _DISTRIBUTIONS.get(package, package)


def require(module: str) -> Any:
    """Import a module. If its package is missing, the error says what to install."""
    top = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != top:
            raise
        package = distribution_of(top)
        message = f"this needs {package}: pip install {package}"
        raise ModuleNotFoundError(message, name=top) from None
