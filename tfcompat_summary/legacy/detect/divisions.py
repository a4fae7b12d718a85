"""Finds a `/` that Python 2 may have rounded down. Nothing can tell whether that was meant."""

import ast
import linecache
from typing import Optional

from .namespace import last_word
from .reading import parse


def doubt_about(file: str) -> Optional[str]:
    """The words for the user, to follow the file's name and a colon."""
    line = _first_doubtful_line(file)
    if line is None:
        return None
    return (
        f"{line} divides with `/`, in a file for Python 2; "
        "if both numbers are whole, Python 2 rounded down, as `//` does"
    )


def _first_doubtful_line(file: str) -> Optional[int]:
    try:
        nodes = list(ast.walk(parse("".join(linecache.getlines(file)))))
    except SyntaxError:  # It is a notebook's cell, with IPython's own commands.
        return None
    if any(isinstance(node, ast.alias) and node.name == "division" for node in nodes):
        return None
    divisions = (node for node in nodes if isinstance(getattr(node, "op", None), ast.Div))
    lines = (node.lineno for node in divisions if not _has_a_float(node))  # type: ignore[attr-defined]
    return min(lines, default=None)


def _has_a_float(division: ast.AST) -> bool:
    return any(
        last_word(node) == "float" or any(type(x) is float for _, x in ast.iter_fields(node))
        for node in ast.walk(division)
    )
