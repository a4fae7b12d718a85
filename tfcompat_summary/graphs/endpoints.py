"""The inputs and outputs of a TF 1 graph, which declares neither."""

from typing import Any, Callable, Dict, List, Set

from ..errors import warn

# Ops that are no part of a model's prediction, and so end the search for its outputs.
_TRAINING_SCOPES = ("gradients", "save", "report_uninitialized")
_TRAINING_OPS = ("Apply", "Assign", "ResourceApply", "Scatter", "NoOp", "PyFunc", "Assert")
_SHAPE_OPS = ("Shape", "ShapeN", "Size", "Rank")
# Each result of these ops is an output. The attribute named here tells how many there are.
_RESULT_COUNTS = {"Split": "num_split", "SplitV": "num_split", "Unpack": "num"}


def inputs(graph_def: Any) -> List[Any]:
    """The placeholders that must be fed. If there are none, those that have a default."""
    required = [node for node in graph_def.node if node.op == "Placeholder"]
    return required or [node for node in graph_def.node if node.op == "PlaceholderWithDefault"]


def outputs(graph_def: Any) -> List[str]:
    """The tensors that depend on an input, and that only training, saving or summaries use."""
    nodes = graph_def.node
    users: Dict[str, List[Any]] = {node.name: [] for node in nodes}
    for node in nodes:
        for source in node.input:
            users.setdefault(source.lstrip("^").partition(":")[0], []).append(node)

    def downstream(start: List[Any], allowed: Callable[[Any], bool]) -> Set[str]:
        seen = {node.name for node in start}
        stack = list(start)
        while stack:
            for user in users[stack.pop().name]:
                if user.name not in seen and allowed(user):
                    seen.add(user.name)
                    stack.append(user)
        return seen

    fed = inputs(graph_def)
    training = downstream(list(filter(_is_training, nodes)), allowed=lambda node: True)
    live = downstream(fed, lambda node: node.name not in training and node.op not in _SHAPE_OPS)
    branches = {_scope(node) for node in nodes if node.op == "Merge"} - {""}
    ends = [
        node
        for node in nodes
        if node.name in live
        and not node.op.startswith("Placeholder")
        and not any(user.name in live for user in users[node.name])
        and not _is_internal(node, branches)
    ]
    if not ends:
        raise ValueError("cannot tell this graph's outputs; name them with outputs=")
    if any(user.name in training for node in ends for user in users[node.name]) or any(
        node.op.startswith(("Apply", "ResourceApply")) for node in nodes
    ):
        names = ", ".join(node.name for node in ends)
        warn(f"the graph ends in {names}; if that is its loss or a statistic, choose with outputs=")
    return [f"{node.name}:{index}" for node in ends for index in range(_result_count(node))]


def _is_training(node: Any) -> bool:
    scopes = node.name.split("/")[:-1]
    in_scope = any(scope.rstrip("_0123456789") in _TRAINING_SCOPES for scope in scopes)
    return in_scope or node.op.startswith(_TRAINING_OPS) or "Summary" in node.op


def _scope(node: Any) -> str:
    return str(node.name[: node.name.rfind("/") + 1])


def _is_internal(node: Any, branches: Set[str]) -> bool:
    """Whether it keeps batch statistics, or cannot be fetched as it is in a branch or loop."""
    around = branches - {_scope(node)} if node.op in ("Merge", "Exit") else branches
    return "AssignMovingAvg" in node.name or node.name.startswith(tuple(around))


def _result_count(node: Any) -> int:
    if node.op in _RESULT_COUNTS:
        return int(node.attr[_RESULT_COUNTS[node.op]].i)
    return 2 if node.op.startswith("TopK") else 1
