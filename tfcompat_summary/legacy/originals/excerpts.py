"""Single classes and functions of an original, run without the rest of their file.

The file's imports would bring in a second Keras, so the caller supplies the names that they use.
"""

import ast
import os
from typing import Any, Dict, Sequence

from . import store


def file_in(key: str, path: str) -> str:
    folder = store.folder_of(key)
    if folder is None or not os.path.isfile(os.path.join(folder, path)):
        raise ModuleNotFoundError(f"This name {store.how_to_fetch(key)}")
    return os.path.join(folder, path)


def define(file: str, names: Sequence[str], home: str, **given: Any) -> Dict[str, Any]:
    """Run the definitions of `names` as if in the module `home`, and return their globals."""
    with open(file, encoding="utf-8") as source:
        tree = ast.parse(source.read(), file)
    kinds = (ast.ClassDef, ast.FunctionDef)
    wanted = [node for node in tree.body if isinstance(node, kinds) and node.name in names]
    for definition in wanted:
        definition.decorator_list = []  # They would export the name from TensorFlow.
    tree.body = [*wanted]
    namespace = {"__name__": home, **given}
    exec(compile(tree, file, "exec"), namespace)
    return namespace
