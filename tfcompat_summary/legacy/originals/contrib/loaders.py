"""Runs contrib's files. Those that a compiler wrote are only read, for what they declare."""

import ast
import os
import re
import types
import warnings
from importlib.machinery import SourceFileLoader
from typing import Any, Dict

from ...catalogue import NEEDS_1_15
from ..gone import Gone
from . import compiled_ops, mnist, replacements, views

# These globals are modules that serve only for `isinstance(value, module.Layer)`.
_LAYER_CHECKS = {
    f"{views.ROOT}.seq2seq.python.ops.attention_wrapper": ("layers_base",),
    f"{views.ROOT}.seq2seq.python.ops.basic_decoder": ("layers", "layers_base"),
    f"{views.ROOT}.seq2seq.python.ops.beam_search_decoder": ("layers",),
}


def loader_for(name: str, file: str) -> SourceFileLoader:
    file_name = os.path.basename(file)
    if file_name.startswith("gen_"):
        return _OpsLoader(name, file)
    if file_name.endswith("_pb2.py"):
        return _MessagesLoader(name, file)
    return _CodeLoader(name, file)


class _CodeLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> Any:
        with warnings.catch_warnings():  # Today's Python objects to escapes in its docstrings.
            warnings.simplefilter("ignore")
            return super().get_code(fullname)

    def exec_module(self, module: types.ModuleType) -> None:
        vars(module)["__builtins__"] = views.own_builtins()
        super().exec_module(module)
        vars(module).update(_mends(module))


def _mends(module: Any) -> Dict[str, Any]:
    """The globals to replace in a module that has just run."""
    name = module.__name__
    if name == f"{views.ROOT}.util.loader":
        return {"load_op_library": lambda path: None}
    if name == f"{views.ROOT}.seq2seq.python.ops.decoder":
        return {"dynamic_decode": replacements.without_empty_training(module.dynamic_decode)}
    if name == mnist.MODULE:
        return {"read_data_sets": mnist.without_download(module.read_data_sets)}
    any_layer = types.SimpleNamespace(Layer=replacements.AnyLayer)
    return dict.fromkeys(_LAYER_CHECKS.get(name, ()), any_layer)


class _OpsLoader(SourceFileLoader):
    """The wrappers of compiled ops, each as its twin or as an error."""

    def exec_module(self, module: types.ModuleType) -> None:
        for name in re.findall(r"(?m)^def (\w+)", self.get_source(self.name) or ""):
            missing = Gone(f"{self.name}.{name}", f"is a compiled op that {NEEDS_1_15}")
            setattr(module, name, compiled_ops.TWINS.get(name, missing))


class _MessagesLoader(_CodeLoader):
    """protobuf 4 refuses the code that protoc wrote then, but takes the descriptor within it."""

    def exec_module(self, module: types.ModuleType) -> None:
        from google.protobuf import descriptor_pool  # type: ignore[import-untyped]

        try:
            from google.protobuf.internal import builder  # type: ignore[import-untyped]
        except ImportError:  # This protobuf is old enough to run the file.
            super().exec_module(module)
            return
        nodes = list(ast.walk(ast.parse(self.get_source(self.name) or "")))
        for node in nodes:
            if isinstance(node, ast.ImportFrom) and node.names[0].name.endswith("_pb2"):
                views.import_unchecked(f"{node.module}.{node.names[0].name}")
        arguments: Any = {node.arg: node.value for node in nodes if isinstance(node, ast.keyword)}
        serialized = ast.literal_eval(arguments["serialized_pb"].args[0]).encode("latin-1")
        descriptor = descriptor_pool.Default().AddSerializedFile(serialized)
        vars(module)["DESCRIPTOR"] = descriptor
        builder.BuildMessageAndEnumDescriptors(descriptor, vars(module))
        builder.BuildTopDescriptorsAndMessages(descriptor, self.name, vars(module))
