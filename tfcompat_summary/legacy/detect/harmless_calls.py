"""Calls that fail only on values which the source shows that they never get.

The patch may wrap such a call unseen, but an edit of it would only clutter the user's file.
"""

import ast
import collections
import re
from typing import Any, Dict, FrozenSet, List, Optional, Sequence

from ..engine.rows import FORMAT, MAY_FAIL, STORE
from .call_sites import LITERALS, FileNames, Match
from .namespace import last_word

_GIVE_PLAIN_VALUES = {"count", "float", "format", "index", "int", "len", "str", "strip", "time"}
_KEEP_PLAIN_VALUES = {"abs", "ceil", "floor", "max", "min", "round", "sqrt"}
_REDUCTIONS = {"argmax", "argmin", "mean", "median", "prod", "std", "sum"}
_SETTINGS = {"FLAGS", "args", "flags", "opt", "opts"}
_GIVE_ITERATORS = {"chain", "filter", "items", "iter", "keys", "map", "reversed", "values", "zip"}
_GIVE_LISTS = re.compile(r"split|unique|tolist|gradient|histogram|broadcast_arrays|^load$")
_TAKE_MANY_ARRAYS = {"append", "save", "savez", "savez_compressed"}
_COUNTER = ast.parse("0", mode="eval").body


class Values:
    """What each variable and attribute of a file is given, in any scope. None means unknown."""

    def __init__(self, tree: ast.AST, names: FileNames) -> None:
        self._names = names
        self._given: Dict[str, List[Any]] = collections.defaultdict(list)
        known: Dict[ast.AST, Any] = {}
        for node in ast.walk(tree):  # It meets a statement before that statement's targets.
            if isinstance(node, (ast.Assign, ast.AugAssign)):
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                known.update(dict.fromkeys(targets, node.value))
            elif isinstance(node, (ast.For, ast.comprehension)):
                known[_counter_of(node.target, node.iter) or node] = _COUNTER
            elif isinstance(node, ast.arg):
                self._given[node.arg].append(None)
            elif isinstance(getattr(node, "ctx", None), ast.Store):
                self._given[last_word(node)].append(known.get(node))

    def make_harmless(self, match: Match) -> bool:
        node, change = match.node, match.change
        if change.effect != MAY_FAIL:
            return False
        if change.form == FORMAT:
            return self._are_plain(getattr(node.right, "elts", [node.right]))
        if change.form == STORE:
            is_slice = any(isinstance(part, ast.Slice) for part in ast.walk(match.target.slice))
            items = getattr(node.value, "elts", [getattr(node.value, "elt", node.value)])
            return (is_slice and items == [node.value]) or self._are_plain(items)
        shim = change.source.rpartition(":")[2]
        arguments = getattr(node, "args", [])
        if shim == "with_a_list":
            return bool(arguments) and not self._may_be_an_iterator(arguments[0])
        if shim == "with_numbers":
            return self._are_plain(arguments)
        if shim == "with_ragged_rows":
            takes_many = last_word(node) in _TAKE_MANY_ARRAYS
            rows = [*arguments, *(x.value for x in node.keywords)] if takes_many else arguments[:1]
            return bool(rows) and all(map(self._is_regular, rows))
        return False

    def _are_plain(self, nodes: Sequence[Any], seen: FrozenSet[str] = frozenset()) -> bool:
        """Whether each is a number or a text."""
        return all(self._is_plain(node, seen) for node in nodes)

    def _is_plain(self, node: Any, seen: FrozenSet[str]) -> bool:
        if isinstance(node, (ast.BinOp, ast.UnaryOp)):
            operands = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
            return self._are_plain(operands, seen)
        if isinstance(node, ast.Subscript):
            return last_word(node.value) == "shape"
        word = last_word(node)
        if isinstance(node, ast.Call):
            is_reduction = word in _REDUCTIONS and self._is_numpy(node) and len(node.args) == 1
            keeps = word in _KEEP_PLAIN_VALUES and self._are_plain(self._inputs(node), seen)
            return word in _GIVE_PLAIN_VALUES or keeps or (is_reduction and not node.keywords)
        if isinstance(node, ast.Attribute):
            if last_word(node.value) != "self":
                return last_word(node.value) in _SETTINGS
        elif not isinstance(node, ast.Name):
            return type(node).__name__ in LITERALS
        given = self._given.get(word, [None])
        return word in seen or self._are_plain(given, seen | {word})

    def _inputs(self, call: Any) -> List[Any]:
        """A method works on its object too, unless it is a plain `max()` or `min()`."""
        owner = getattr(call.func, "value", None)
        is_whole = last_word(call) in ("max", "min") and not (call.args or call.keywords)
        is_method = owner is not None and last_word(owner) not in self._names.imports
        return [*call.args, *[owner] * (is_method and not is_whole)]

    def _is_regular(self, node: Any) -> bool:
        """Whether it cannot have rows of unlike shapes."""
        if isinstance(node, ast.Name) and all(map(self._is_array, self._given.get(node.id, [0]))):
            return True
        items = getattr(node, "elts", [getattr(node, "elt", node)])
        return self._is_array(node) or self._are_plain(items)

    def _is_array(self, node: Any) -> bool:
        if isinstance(node, ast.BinOp):  # Lists can only be added and repeated.
            return not isinstance(node.op, (ast.Add, ast.Mult))
        if isinstance(node, ast.Call):
            return self._is_numpy(node) and not _GIVE_LISTS.search(last_word(node))
        return isinstance(node, ast.Compare)

    def _is_numpy(self, call: ast.Call) -> bool:
        return any(path.startswith("numpy.") for path in self._names.paths(call.func))

    def _may_be_an_iterator(self, node: Any) -> bool:
        values = self._given.get(node.id, []) if isinstance(node, ast.Name) else [node]
        return any(
            isinstance(each, (ast.GeneratorExp, ast.Set, ast.SetComp))
            or (isinstance(each, ast.Call) and self._may_yield(last_word(each)))
            for each in values
        )

    def _may_yield(self, function: str) -> bool:
        return function in _GIVE_ITERATORS or function in self._names.variables


def _counter_of(target: ast.AST, source: ast.AST) -> Optional[ast.AST]:
    """The variable of a loop that holds whole numbers."""
    function = last_word(source) if isinstance(source, ast.Call) else ""
    if function == "enumerate" and isinstance(target, ast.Tuple):
        return target.elts[0]
    return target if function in ("range", "trange", "xrange") else None
