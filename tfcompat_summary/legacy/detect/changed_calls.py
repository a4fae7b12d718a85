"""For `check`: the changed calls in a file, each with the edit that mends it."""

import ast
import re
import sys
from typing import Any, Dict, Iterable, List, NamedTuple, Optional, Set, Tuple

from ..engine.rows import ATTRIBUTE, CALL, FORMAT, MAY_FAIL, METHOD, NAME, STORE, Change
from . import changes, evidence
from .call_sites import FileNames, Match, matches
from .harmless_calls import Values
from .namespace import last_word
from .reading import parse

_WRAPPER = "as_before"
_ITS_IMPORT = f"from tfcompat_summary import {_WRAPPER}"


class Edit(NamedTuple):
    line: int
    column: int
    """In bytes of UTF-8, as `length` is."""
    length: int
    text: str


class Site(NamedTuple):
    line: int
    name: str
    change: Change
    edits: Tuple[Edit, ...]
    """There are none before Python 3.8, whose trees do not tell where an expression ends."""
    imports: Tuple[str, ...]
    """The lines that the edited file needs at its top."""


def find(text: str, is_old: bool) -> List[Site]:
    """The sites in a file that are not yet mended, nor behind a guard. Raises SyntaxError."""
    tree = parse(text.lstrip("\ufeff"))
    done = _unwrap(tree) if _WRAPPER in text else set()
    names = FileNames([tree])
    by_node: Dict[Any, Match] = {}
    found = matches(tree, changes.in_force(is_old), names)
    values = Values(tree, names) if found else None
    for match in found:
        # Of the rows for one place, the one that is most sure to matter is named.
        is_first = match.node not in by_node or by_node[match.node].change.effect == MAY_FAIL
        is_open = _subject(match) not in done and _is_worth_an_edit(match, names)
        if is_first and is_open and not (values and values.make_harmless(match)):
            by_node[match.node] = match
    misplaced = _misplaced(tree) if by_node else set()
    sites = (
        _site(match, names)._replace(edits=()) if node in misplaced else _site(match, names)
        for node, match in by_node.items()
    )
    return sorted(sites, key=lambda site: site.line)


def edited(text: str, sites: Iterable[Site]) -> str:
    mark = "\ufeff" * text.startswith("\ufeff")
    lines = text[len(mark) :].encode("utf-8", "surrogatepass").splitlines(True)
    # From the end, so that the columns hold. In one column, an insertion ends up before a new name.
    for edit in sorted((edit for site in sites for edit in site.edits), reverse=True):
        line = lines[edit.line - 1]
        before, after = line[: edit.column], line[edit.column + edit.length :]
        gap = b" " * (before[-1:].isalpha() and edit.text[0].isalpha())  # As in `return"%d" % x`.
        lines[edit.line - 1] = before + gap + edit.text.encode() + after
    return mark + b"".join(lines).decode("utf-8", "surrogatepass")


def _unwrap(tree: ast.AST) -> Set[ast.AST]:
    """Take `as_before` out, so that the rest reads as before the edit. Return what it held."""
    held: Set[ast.AST] = set()
    for node in ast.walk(tree):
        for field in ("func", "left", "value"):
            inner = getattr(node, field, None)
            if isinstance(inner, ast.Call) and last_word(inner) == _WRAPPER and inner.args:
                setattr(node, field, inner.args[0])
                held.add(inner.args[0])
    return held


def _misplaced(tree: ast.AST) -> Set[ast.AST]:
    """Older Pythons give wrong columns within an f-string, so an edit would ruin it."""
    nodes = ast.walk(tree) if sys.version_info < (3, 11) else ()
    return {part for node in nodes if isinstance(node, ast.JoinedStr) for part in ast.walk(node)}


def _is_worth_an_edit(match: Match, names: FileNames) -> bool:
    subject = _subject(match)
    is_own_method = match.change.form == METHOD and match.name in names.variables
    # Most items are stored in lists and dicts.
    is_other_store = match.change.form == STORE and _container(subject) not in names.arrays
    return not (match.is_tested or is_own_method or is_other_store)


def _container(node: Any) -> Optional[str]:
    while isinstance(node, ast.Subscript):
        node = node.value
    return last_word(node) or None


def _subject(match: Match) -> Any:
    """The expression that `as_before` is to take."""
    node, form = match.node, match.change.form
    if form == CALL:
        return node.func
    if form == METHOD:
        return node.func.value
    if form == FORMAT:
        return node.left
    if form == STORE:
        return match.target.value
    if form == ATTRIBUTE:
        return match.owner
    return node


def _site(match: Match, names: FileNames) -> Site:
    site = Site(match.node.lineno, _shown(match), match.change, (), ())
    if sys.version_info < (3, 8):
        return site
    node, subject = match.node, _subject(match)
    if match.change.form == NAME:
        return _renamed(site, node, names)
    edits = [
        Edit(subject.lineno, subject.col_offset, 0, f"{_WRAPPER}("),
        Edit(subject.end_lineno, subject.end_col_offset, 0, ")"),
    ]
    if match.change.form == ATTRIBUTE and isinstance(node, ast.Subscript):
        if node.lineno != node.end_lineno:
            return site
        length = node.end_col_offset - subject.end_col_offset
        edits[1] = edits[1]._replace(length=length, text=f").{match.name}")
    return site._replace(edits=tuple(edits), imports=(_ITS_IMPORT,))


def _renamed(site: Site, node: Any, names: FileNames) -> Site:
    module, _, new = site.change.source.partition(":")
    if module == "builtins" and not names.binds(new) and node.lineno == node.end_lineno:
        length = node.end_col_offset - node.col_offset
        return site._replace(edits=(Edit(node.lineno, node.col_offset, length, new),))
    if isinstance(node, ast.Name):
        alias = f" as {node.id}" * (node.id != new)
        return site._replace(imports=(f"from {module} import {new}{alias}",))
    if module == "builtins":
        return site
    column = node.end_col_offset - len(node.attr)
    return site._replace(edits=(Edit(node.end_lineno, column, len(node.attr), new),))


def _shown(match: Match) -> str:
    form, sign = match.change.form, match.change.sign
    name = evidence.short_name(re.sub(r"^builtins\.", "", match.name))
    if form == CALL:
        return f"{name}({sign * ('=' in sign)})"
    return {METHOD: f".{name}()", ATTRIBUTE: f".{name}"}.get(form, name)
