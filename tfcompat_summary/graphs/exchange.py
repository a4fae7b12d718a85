"""Model files of ONNX and OpenVINO as GraphDefs, read without either library."""

from typing import Dict, Iterable, Iterator, List, NamedTuple

from ..wire import proto


class _Node(NamedTuple):
    name: str
    op: str
    inputs: List[str]


def from_onnx(path: str) -> bytes:
    with open(path, "rb") as file:
        data = file.read()
    try:
        return _graph_def(path, _onnx_nodes(proto.Message(data).child(7)))
    except proto.DecodeError as error:
        raise ValueError(f"tag 'graph': {path} is not an ONNX model ({error})") from None


def _onnx_nodes(graph: proto.Message) -> Iterator[_Node]:
    """ONNX need not name its nodes, so each takes its first result's name."""
    weights = [proto.Message(each).text(8) for each in graph.all(5)]
    fed = [proto.Message(each).text(1) for each in graph.all(11)]
    ops = {**dict.fromkeys(fed, "Placeholder"), **dict.fromkeys(weights, "Const")}
    yield from (_Node(name, op, []) for name, op in ops.items())
    makers: Dict[str, str] = {}
    for node in map(proto.Message, graph.all(1)):
        # An empty name stands for an optional tensor that is left out.
        inputs, results = ([proto.decode_text(x) for x in node.all(n) if x] for n in (1, 2))
        name = results[0] if results else node.text(3)
        makers.update(dict.fromkeys(results, name))
        yield _Node(name, node.text(4), [makers.get(each, each) for each in inputs])


def from_openvino(path: str) -> bytes:
    from xml.etree import ElementTree

    try:
        net = ElementTree.parse(path)
        layers = (each.attrib for each in net.iterfind("layers/layer"))
        nodes = {layer["id"]: _Node(layer["name"], layer["type"], []) for layer in layers}
        for edge in (each.attrib for each in net.iterfind("edges/edge")):
            nodes[edge["to-layer"]].inputs.append(nodes[edge["from-layer"]].name)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ValueError(f"tag 'graph': {path} is not an OpenVINO model ({error!r})") from None
    return _graph_def(path, nodes.values())


def _graph_def(path: str, nodes: Iterable[_Node]) -> bytes:
    def shown(name: str) -> str:  # TensorBoard reads a colon as the start of an index.
        return name.lstrip("/").replace(":", "_")

    content = b"".join(
        proto.nested(
            1,
            proto.string(1, shown(name))
            + proto.string(2, op)
            + b"".join(proto.string(3, shown(each)) for each in inputs),
        )
        for name, op, inputs in nodes
    )
    if not content:
        raise ValueError(f"tag 'graph': {path} holds no model")
    return content
