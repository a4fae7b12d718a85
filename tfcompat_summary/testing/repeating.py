"""Repeats the tests that use `summary_backend`, once for each back end."""

import re
import sys
from typing import Any, List, Optional, Sequence

FIXTURE = "summary_backend"


def repeat_function(metafunc: Any) -> None:
    """A test that names its own back ends with `parametrize` gets only those."""
    if FIXTURE not in metafunc.fixturenames:
        return
    choices = [m for m in metafunc.definition.iter_markers("parametrize") if FIXTURE in _names(m)]
    if not choices:
        metafunc.parametrize(FIXTURE, _available(), indirect=True)
    for marker in choices:
        # A direct parameter would hide the fixture, and leave writers on their usual back end.
        indirect = marker.kwargs.get("indirect") or []
        if indirect is not True and len(marker.args) < 3:
            marker.kwargs["indirect"] = sorted({*indirect, FIXTURE})


def with_methods_repeated(nodes: List[Any]) -> List[Any]:
    """pytest cannot parametrize a method of a `TestCase`, so each back end gets a copy of it."""
    repeated = []
    for node in nodes:
        if not (_is_unittest_method(node) and FIXTURE in node.fixturenames):
            repeated.append(node)
        elif backend_of(node) is None:  # Otherwise it is a copy that a subclass has inherited.
            for backend in _available():
                name = f"{node.name}[{backend}]"
                setattr(node.cls, name, getattr(node.cls, node.name))
                repeated.append(type(node).from_parent(node.parent, name=name))
    return repeated


def backend_of(node: Any) -> Optional[str]:
    """The back end of a copied method."""
    match = re.search(r"\[(.+)\]$", node.name) if _is_unittest_method(node) else None
    return match.group(1) if match else None


def _is_unittest_method(node: Any) -> bool:
    unittest = sys.modules.get("unittest")
    owner = getattr(node, "cls", None) if hasattr(node, "fixturenames") else None
    return bool(unittest and owner and issubclass(owner, unittest.TestCase))


def _names(marker: Any) -> Sequence[str]:
    names = marker.args[0] if marker.args else marker.kwargs["argnames"]
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)


def _available() -> Sequence[str]:
    from ..backends.choice import available_backends

    return available_backends()
