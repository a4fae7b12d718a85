"""What the arguments of a call are, as far as the assignments in its own scope show."""

import ast
import re
from typing import Dict, List, Optional, Set, Tuple

from .namespace import Namespace, last_word, string

_FILE_ENDING = re.compile(r"(\.weights)?\.\w+$")
_INPUT = re.compile(r"(tensorflow\.)?keras\.(layers\.)?Input$")
_LAYER = re.compile(r"(tensorflow\.)?keras\.layers\.")
# The functions that need the values of their arguments, which a Keras tensor does not have.
_TENSORFLOW_OP = re.compile(
    r"tensorflow\.(?!is_|print|function|py_)((image|linalg|math|nn|signal)\.)?[a-z]\w*$"
)


class Arguments:
    def __init__(self, namespace: Namespace) -> None:
        self._namespace = namespace
        self._values: Dict[str, ast.expr] = {}
        self._keras_tensors: Set[str] = set()

    def assign(self, name: str, value: ast.expr) -> None:
        is_keras_tensor = self._is_keras_tensor(value)
        self.forget(name)
        self._values[name] = value
        if is_keras_tensor:
            self._keras_tensors.add(name)

    def forget(self, name: str) -> None:
        self._values.pop(name, None)
        self._keras_tensors.discard(name)

    def forget_those_hidden_by(self, node: ast.AST) -> None:
        """A lambda or a comprehension has variables of its own, often under the outer names."""
        if not self._keras_tensors:
            return
        for child in ast.walk(node):
            if isinstance(child, ast.arg):
                self.forget(child.arg)
            elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
                self.forget(child.id)

    def marks(self, call: ast.Call) -> Tuple[str, ...]:
        """Each keyword as `name=`, and the ending of a file that it is given as `*.ending`."""
        keywords = tuple(f"{keyword.arg}=" for keyword in call.keywords if keyword.arg)
        paths = call.args or [each.value for each in call.keywords if each.arg == "filepath"]
        ending = paths and _FILE_ENDING.search(_last_text(self._value_of(paths[0])) or "")
        return (*keywords, f"*{ending.group()}") if ending else keywords

    def texts(self, call: ast.Call) -> List[str]:
        """`name='text'` for each string that a keyword is given, alone or in a list."""
        found = []
        for keyword in call.keywords:
            value = self._value_of(keyword.value)
            texts = map(string, getattr(value, "elts", [value]))
            found += [f"{keyword.arg}={text!r}" for text in texts if text]
        return found

    def gives_keras_tensor_to_op(self, function: str, call: ast.Call) -> bool:
        is_op = self._keras_tensors and _TENSORFLOW_OP.match(function)
        return bool(is_op) and self._takes_keras_tensor(call)

    def _value_of(self, node: ast.expr) -> ast.expr:
        return self._values.get(node.id, node) if isinstance(node, ast.Name) else node

    def _is_keras_tensor(self, node: ast.expr) -> bool:
        if not isinstance(node, ast.Call):
            return False
        if isinstance(node.func, ast.Call):  # A layer is made and called at once.
            return self._takes_keras_tensor(node)
        function = self._namespace.paths(node.func)[0]
        return bool(
            _INPUT.match(function) or (_LAYER.match(function) and self._takes_keras_tensor(node))
        )

    def _takes_keras_tensor(self, call: ast.Call) -> bool:
        items = (item for node in call.args for item in getattr(node, "elts", [node]))
        return any(isinstance(item, ast.Name) and item.id in self._keras_tensors for item in items)


def _last_text(node: ast.AST) -> Optional[str]:
    """The string at the end of an expression that puts a path together."""
    while True:
        if isinstance(node, ast.JoinedStr) and node.values:
            node = node.values[-1]
        elif isinstance(node, ast.BinOp):
            node = node.left if isinstance(node.op, ast.Mod) else node.right
        elif isinstance(node, ast.Call) and last_word(node) in ("join", "str") and node.args:
            node = node.args[-1]
        elif isinstance(node, ast.Call) and last_word(node) == "format":
            node = getattr(node.func, "value", node.func)
        else:
            return string(node)
