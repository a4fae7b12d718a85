"""From a source in a row to its value."""

import sys
from typing import Any, Sequence

from ...environment.optional import import_submodule, require


def resolve(sources: Sequence[str]) -> Any:
    """The first of `sources` that exists. An attribute that ends in `()` is called."""
    for source in sources[:-1]:
        try:
            return _resolve(source)
        except (AttributeError, ImportError):
            continue
    return _resolve(sources[-1])


def member(source: str, name: str) -> str:
    """The source of the attribute `name` of another source."""
    return f"{source}{'.' if ':' in source else ':'}{name}"


def _resolve(source: str) -> Any:
    module, _, attributes = source.partition(":")
    library = module.partition(".")[0]
    value = sys.modules.get(library) or require(library)
    if module != library:
        value = _import(module)
    for name in attributes.split(".") if attributes else ():
        if name.endswith("()"):
            value = getattr(value, name[:-2])()
        elif hasattr(value, "__path__") and not hasattr(value, name):
            value = _import(f"{value.__name__}.{name}")
        else:
            value = getattr(value, name)
    return value


def _import(name: str) -> Any:
    module = import_submodule(name)
    # A package's `from .child import *` can hide the child behind a grandchild of the same name.
    is_hidden = getattr(module, "__name__", "").startswith(f"{name}.")
    return sys.modules[name] if is_hidden else module
