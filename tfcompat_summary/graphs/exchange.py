"""Model files of ONNX and OpenVINO as GraphDefs, read without either library."""

from typing import Dict, Iterable, Iterator

from ..wire import fields, proto
from ..wire.fields import OnnxGraphProto, OnnxNodeProto
from .outlines import Node, graph_def


def from_onnx(path: str) -> bytes:
    with open(path, "rb") as file:
        data = file.read()
    try:
        return _graph_def(
            path, _onnx_nodes(proto.ParsedMessage(data).child(fields.OnnxModelProto.GRAPH))
        )
    except proto.DecodeError as error:
        raise ValueError(f"tag 'graph': {path} is not an ONNX model ({error})") from None


def _onnx_nodes(graph: proto.ParsedMessage) -> Iterator[Node]:
    """ONNX need not name its nodes, so each takes its first result's name."""
    constants = graph.children(OnnxGraphProto.INITIALIZER)
    weights = [tensor.text(fields.OnnxTensorProto.NAME) for tensor in constants]
    fed = [x.text(fields.OnnxValueInfoProto.NAME) for x in graph.children(OnnxGraphProto.INPUT)]
    ops = {**dict.fromkeys(fed, "Placeholder"), **dict.fromkeys(weights, "Const")}
    yield from (Node(name, op, []) for name, op in ops.items())
    producers: Dict[str, str] = {}
    for node in graph.children(OnnxGraphProto.NODE):
        # An empty name stands for an optional tensor that is left out.
        inputs = [proto.decode_text(name) for name in node.all(OnnxNodeProto.INPUT) if name]
        results = [proto.decode_text(name) for name in node.all(OnnxNodeProto.OUTPUT) if name]
        name = results[0] if results else node.text(OnnxNodeProto.NAME)
        producers.update(dict.fromkeys(results, name))
        sources = [producers.get(tensor, tensor) for tensor in inputs]
        yield Node(name, node.text(OnnxNodeProto.OP_TYPE), sources)


def from_openvino(path: str) -> bytes:
    from xml.etree import ElementTree

    try:
        net = ElementTree.parse(path)
        layers = (element.attrib for element in net.iterfind("layers/layer"))
        nodes = {layer["id"]: Node(layer["name"], layer["type"], []) for layer in layers}
        for edge in (element.attrib for element in net.iterfind("edges/edge")):
            nodes[edge["to-layer"]].inputs.append(nodes[edge["from-layer"]].name)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ValueError(f"tag 'graph': {path} is not an OpenVINO model ({error!r})") from None
    return _graph_def(path, nodes.values())


def _graph_def(path: str, nodes: Iterable[Node]) -> bytes:
    encoded = graph_def(nodes)
    if not encoded:
        raise ValueError(f"tag 'graph': {path} holds no model")
    return encoded
