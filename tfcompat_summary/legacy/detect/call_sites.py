"""Finds the places in a file's tree that a changed call may concern."""

import ast
import builtins
import re
from typing import Any, Dict, Iterator, List, NamedTuple, Optional, Sequence, Set, Tuple

from ..catalogue.numpy_calls import ABSTRACT_TYPES
from ..engine import rows
from ..engine.rows import ATTRIBUTE, CALL, FAILS, FORMAT, MAY_FAIL, METHOD, NAME, STORE, Change
from . import guards
from .namespace import last_word, split_attributes, string
from .source import ANY_ERROR, IMPORT_ERRORS

# These compile a function from its bytecode, and would not know our calls.
_COMPILERS = re.compile(r"jit$|vectorize$|^compile$")
_VERSION_WORDS = re.compile(r"(?i)version|^hasattr$|^(is_?)?py(thon)?_?[23]k?$")
_NUMBER_FORMAT = re.compile(r"%(\(\w+\))?[-+ #0-9.*]*[deEfFgGi]")
LITERALS = ("Bytes", "Constant", "JoinedStr", "NameConstant", "Num", "Str")
_NEVER_ARRAYS = {"float", "format", "input", "int", "len", "range", "round", "str", "strip", "time"}
_GIVE_ARRAYS = {"eval", "numpy", "predict", "predict_on_batch", "run"}
_ERRORS = {CALL: "TypeError", METHOD: "AttributeError", NAME: "NameError"}
_SIGNS_OF_A_VERSION = {*_ERRORS.values(), *IMPORT_ERRORS, *ANY_ERROR}
_USUAL_ALIASES = {"np": "numpy"}  # Another file's `import *` may have brought it.


class Match(NamedTuple):
    node: Any
    """The call, name, attribute, `%` or assignment."""
    change: Change
    name: str
    """The one of the row's names that it spells."""
    is_tested: bool
    """Whether it stands behind a guard, such as a test of the version."""

    @property
    def target(self) -> Any:
        """Of a STORE, the `array[index]`."""
        return self.node.targets[0] if isinstance(self.node, ast.Assign) else self.node.target

    @property
    def owner(self) -> Any:
        """Of an ATTRIBUTE, the object in `object.name` or in `object.__dict__["name"]`."""
        inner = self.node.value
        return inner.value if isinstance(self.node, ast.Subscript) else inner


class FileNames:
    """What a file binds, in any of its scopes."""

    def __init__(self, trees: Sequence[ast.AST]) -> None:
        self.imports: Dict[str, Set[str]] = {}
        self.stars: List[str] = []
        self.variables: Set[str] = set()
        self.attributes: Set[str] = set()
        self.arrays: Set[str] = set()
        """The variables and attributes that are given what numpy or a model returns."""
        self.layers: Set[Any] = set()
        """What `Lambda` is given: the nodes of lambdas, and the names of functions."""
        assignments = []
        for node in (node for tree in trees for node in ast.walk(tree)):
            self._note(node)
            assignments += [node] if isinstance(node, ast.Assign) else []
        for node in assignments:
            for target, value in _pairs(node):
                function = _root_call(value)
                is_numpy = any(path.startswith("numpy.") for path in self.paths(function))
                if is_numpy or (function and last_word(function) in _GIVE_ARRAYS):
                    self.arrays.add(last_word(target))

    def _note(self, node: Any) -> None:
        if isinstance(node, ast.Name):
            self.variables.update([] if isinstance(node.ctx, ast.Load) else [node.id])
        elif isinstance(node, ast.Attribute):
            is_size = "shape" in last_word(getattr(node.value, "value", node))  # `shape[0].value`
            self.attributes.update([] if is_size else [node.attr])
        elif isinstance(node, ast.Call) and last_word(node) == "Lambda":
            self.layers.update(x if isinstance(x, ast.Lambda) else last_word(x) for x in node.args)
        elif isinstance(node, ast.Import):
            for name in node.names:
                path = name.name if name.asname else name.name.partition(".")[0]
                self.imports.setdefault(name.asname or path, set()).add(path)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            for name in node.names:
                self.stars += [module] * (name.name == "*")
                self.imports.setdefault(name.asname or name.name, set()).add(
                    f"{module}.{name.name}"
                )
        elif not isinstance(node, (ast.alias, ast.keyword)):
            self.variables.update(filter(None, [getattr(node, "name", 0), getattr(node, "arg", 0)]))

    def binds(self, name: str) -> bool:
        return name in self.variables or name in self.imports

    def paths(self, node: Optional[ast.AST]) -> List[str]:
        """The full names that an expression may have. An unknown word stands for itself."""
        base, attributes = split_attributes(node) if node else (None, [])
        if not isinstance(base, ast.Name):
            return []
        word = base.id
        if word in self.imports:
            starts = sorted(self.imports[word])
        elif word in vars(builtins):
            starts = [f"builtins.{word}"]
        elif word in self.variables:
            starts = []
        else:
            starts = [_USUAL_ALIASES.get(word, word), *(f"{star}.{word}" for star in self.stars)]
        return [".".join([start, *attributes]) for start in starts]


def matches(tree: ast.AST, changes: Sequence[Change], names: FileNames) -> List[Match]:
    """An outer place comes before those within it. One place may match several rows."""
    is_for_numba = any(path.startswith("numba") for each in names.imports.values() for path in each)
    return [] if is_for_numba else list(_Search(changes, names).run(tree))


class _Place(NamedTuple):
    caught: Set[str]
    """The errors after which the code goes on."""
    is_tested: bool = False
    is_in_class: bool = False
    is_in_layer: bool = False
    """Keras saves the bytecode of a `Lambda` layer, which has to load without us."""


class _Search:
    def __init__(self, changes: Sequence[Change], names: FileNames) -> None:
        self._names = names
        self._is_old = any(change.effect != FAILS for change in changes)
        self._types: Set[ast.AST] = set()
        self._rows: Dict[Tuple[str, str], List[Change]] = {}
        for change in changes:
            if names.attributes.isdisjoint(change.unless):
                for name in [""] if change.form in (FORMAT, STORE) else change.names:
                    self._rows.setdefault((change.form, name), []).append(change)

    def run(self, tree: ast.AST) -> Iterator[Match]:
        waiting = [(tree, _Place(set()))]  # A long sum is too deep for recursion.
        while waiting:
            node, place = waiting.pop()
            if node in self._names.layers or getattr(node, "name", None) in self._names.layers:
                place = place._replace(is_in_layer=True)
            for form, name in self._spellings(node, place):
                for change in self._rows.get((form, name), ()):
                    if self._shows(node, change.sign) and not self._is_spared(change, name, place):
                        yield Match(node, change, name or change.names[0], place.is_tested)
            waiting += reversed(list(_children(node, place)))

    def _spellings(self, node: Any, place: _Place) -> Iterator[Tuple[str, str]]:
        """The forms and names under which a row may list this node."""
        if isinstance(node, ast.Call):
            yield from self._call_spellings(node)
        elif isinstance(node, (ast.Assign, ast.AugAssign)):
            targets = getattr(node, "targets", None) or [node.target]  # type: ignore[union-attr]
            is_item = len(targets) == 1 and isinstance(targets[0], ast.Subscript)
            if is_item and string(_index(targets[0])) is None and _may_hold_arrays(node.value):
                yield STORE, ""
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
            if _NUMBER_FORMAT.search(string(node.left) or "") and _may_hold_arrays(node.right):
                yield FORMAT, ""
        elif not isinstance(getattr(node, "ctx", None), ast.Load) or node in self._types:
            return
        elif isinstance(node, ast.Subscript) and last_word(node.value) == "__dict__":
            yield ATTRIBUTE, string(_index(node)) or ""
        elif isinstance(node, (ast.Attribute, ast.Name)):
            paths = set(self._names.paths(node))
            first = last_word(split_attributes(node)[0])
            is_plain = len(paths) == 1 and first not in self._names.variables
            if is_plain or not self._names.binds(first):
                yield from ((NAME, path) for path in sorted(paths))
            if isinstance(node, ast.Attribute) and not place.is_in_class:
                yield ATTRIBUTE, node.attr

    def _call_spellings(self, node: ast.Call) -> Iterator[Tuple[str, str]]:
        # As the type of an array, `np.bool` means what it did.
        self._types.update(keyword.value for keyword in node.keywords if keyword.arg == "dtype")
        self._types.update(node.args if last_word(node) == "astype" else ())
        yield from ((CALL, path) for path in self._names.paths(node.func))
        if isinstance(node.func, ast.Attribute):
            yield CALL, f".{node.func.attr}"
            owner = node.func.value
            is_module = isinstance(owner, ast.Name) and owner.id in self._names.imports
            if not (is_module and node.args):  # It may be `six.iteritems(scores)`.
                yield METHOD, node.func.attr

    def _shows(self, node: Any, sign: str) -> bool:
        if not sign:
            return True
        arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
        if sign == rows.ANY_ARRAY:
            return any(map(_may_hold_arrays, node.args or arguments))
        if sign == rows.ONE_ARGUMENT:
            return len(arguments) == 1
        if sign == rows.GENERATOR:
            return any(isinstance(argument, ast.GeneratorExp) for argument in arguments)
        if sign == rows.ABSTRACT_TYPE:
            paths = {path for argument in arguments for path in self._names.paths(argument)}
            return any(f"numpy.{name}" in paths for name in ABSTRACT_TYPES)
        name, _, wanted = sign.partition("=")
        given = [keyword.value for keyword in node.keywords if keyword.arg == name]
        return any(wanted in ("", str(getattr(value, "value", None))) for value in given)

    def _is_spared(self, change: Change, name: str, place: _Place) -> bool:
        """Whether the code is ready for the failure, or the call cannot fail there."""
        if change.effect != FAILS and change.form != METHOD:
            return change.effect == MAY_FAIL and place.is_in_layer
        error = "AttributeError" if change.form == NAME and "." in name else _ERRORS[change.form]
        # An old program's catch-all may test for Python 2, but knows nothing of later changes.
        counts_all = change.form == NAME or not self._is_old
        return error in place.caught or (counts_all and not place.caught.isdisjoint(ANY_ERROR))


def _children(node: Any, place: _Place) -> Iterator[Tuple[ast.AST, _Place]]:
    tried: Sequence[ast.AST] = ()
    handlers = []
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
        if any(_COMPILERS.search(last_word(each)) for each in node.decorator_list):
            return
        place = place._replace(caught=set())
    elif type(node).__name__ == "MatchValue":  # A pattern cannot hold a call.
        return
    elif isinstance(node, ast.ClassDef):
        place = place._replace(is_in_class=True)
    elif isinstance(node, ast.Try):
        tried, handlers = node.body, guards.handlers_of_try(node)
    elif isinstance(node, ast.With):
        tried, handlers = node.body, guards.handlers_of_with(node)
    elif isinstance(node, (ast.For, ast.While)):  # A catch-all around a loop is no test.
        place = place._replace(caught=place.caught - ANY_ERROR)
    elif _tests_a_version(node):
        place = place._replace(is_tested=True)
    caught = set(place.caught) if handlers else place.caught
    for handler in (handler for handler in handlers if handler.goes_on):
        caught |= handler.errors - ANY_ERROR if handler.is_long else handler.errors
    for child in ast.iter_child_nodes(node):
        yield child, place._replace(caught=caught) if handlers and child in tried else place


def _tests_a_version(node: ast.AST) -> bool:
    if isinstance(node, ast.ExceptHandler):
        errors = map(last_word, ast.walk(node.type)) if node.type else ANY_ERROR
        return not _SIGNS_OF_A_VERSION.isdisjoint(errors)
    parts = ast.walk(node.test) if isinstance(node, (ast.If, ast.IfExp)) else ()
    return any(_VERSION_WORDS.search(last_word(part)) for part in parts)


def _may_hold_arrays(node: ast.AST) -> bool:
    """False for what is plainly a number, a text, or a flat list of those."""
    waiting = [(node, 0)]
    while waiting:
        part, depth = waiting.pop()
        if isinstance(part, (ast.List, ast.Tuple)):
            if depth:
                return True
            waiting += [(item, 1) for item in part.elts]
        elif isinstance(part, (ast.BinOp, ast.UnaryOp)):
            operands = (x for x in ast.iter_child_nodes(part) if isinstance(x, ast.expr))
            waiting += [(operand, depth) for operand in operands]
        elif isinstance(part, ast.Call):
            if last_word(part) not in _NEVER_ARRAYS:
                return True
        elif isinstance(part, ast.Subscript):
            if last_word(part.value) not in ("argv", "environ", "shape"):
                return True
        elif type(part).__name__ not in LITERALS:
            return True
    return False


def _index(node: ast.Subscript) -> Any:
    return node.slice.value if type(node.slice).__name__ == "Index" else node.slice  # type: ignore[attr-defined]


def _pairs(node: ast.Assign) -> Iterator[Tuple[ast.AST, ast.AST]]:
    for target in node.targets:
        if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
            yield from zip(target.elts, node.value.elts)
        else:
            yield target, node.value


def _root_call(node: ast.AST) -> Optional[ast.AST]:
    """The function in `np.zeros(3)`, and in `np.ones(3) * 2`."""
    while isinstance(node, ast.BinOp):
        node = node.left
    return node.func if isinstance(node, ast.Call) else None
