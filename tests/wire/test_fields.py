"""The table of field numbers, held to the descriptors of the projects that own the messages."""

import importlib
import pathlib
import re
import types

from helpers import needs

from tfcompat_summary.wire import fields

TABLE = {
    name: vars(numbers)
    for name, numbers in vars(fields).items()
    if isinstance(numbers, types.SimpleNamespace)
}
TENSORBOARD_MODULES = """
    compat.proto.event_pb2 compat.proto.summary_pb2 compat.proto.histogram_pb2
    compat.proto.tensor_pb2 compat.proto.tensor_shape_pb2 compat.proto.meta_graph_pb2
    compat.proto.graph_pb2 compat.proto.node_def_pb2 plugins.pr_curve.plugin_data_pb2
    plugins.mesh.plugin_data_pb2 plugins.hparams.plugin_data_pb2 plugins.custom_scalar.layout_pb2
    plugins.audio.plugin_data_pb2 plugins.hparams.api_pb2
""".split()


def numbers_in(module, prefix=""):
    """The numbers of each message and enum in a generated module, nested ones included."""
    numbers = {}
    pending = list(importlib.import_module(module).DESCRIPTOR.message_types_by_name.values())
    for message in pending:
        pending.extend(message.nested_types)
        numbers[prefix + message.name] = {f.name.upper(): f.number for f in message.fields}
        for enum in message.enum_types:
            numbers[prefix + enum.name] = {value.name: value.number for value in enum.values}
    return numbers


@needs("onnx", "tensorboard")
def test_the_numbers_are_those_of_the_descriptors():
    official = {
        **numbers_in("google.protobuf.struct_pb2", "Protobuf"),
        **numbers_in("onnx.onnx_ml_pb2", "Onnx"),
    }
    for module in TENSORBOARD_MODULES:
        official.update(numbers_in("tensorboard." + module))
    assert TABLE["SessionStartInfo"]["UNSHOWN_HPARAMS"] not in official["SessionStartInfo"].values()
    official["SessionStartInfo"]["UNSHOWN_HPARAMS"] = 1000  # That field is our own.
    assert {
        message: {name: official[message][name] for name in ours} for message, ours in TABLE.items()
    } == TABLE


@needs("each-python")
def test_the_package_names_only_fields_that_the_table_has():
    """mypy cannot check the attributes of a SimpleNamespace."""
    pattern = r"\b({})\.([A-Z][A-Z0-9_]+)\b".format("|".join(TABLE))
    named = set()
    for path in pathlib.Path(fields.__file__).parents[1].rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if re.search(r"import .*\bfields\b|fields import", source):
            named.update(re.findall(pattern, source))
    assert named
    assert [(message, name) for message, name in named if name not in TABLE[message]] == []
