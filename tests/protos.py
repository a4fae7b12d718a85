"""The messages within events, parsed by the TensorBoard that a cell keeps in `<prefix>/judge`."""

import importlib
import os
import pickle
import site
import subprocess
import sys

import judge


def parsed(module, name, items):
    """Each of the serialized `items` as a dict of the fields that are set."""
    command = [
        sys.executable,
        "-S",
        "-E",
        __file__,
        os.path.join(sys.prefix, "judge"),
        module,
        name,
    ]
    return pickle.loads(subprocess.check_output(command, input=pickle.dumps(items)))


def graphs(folder):
    """Each graph of a run, as {node: its inputs}."""
    stored = [event["graph_def"] for event in judge.events(folder) if "graph_def" in event]
    messages = parsed("tensorboard.compat.proto.graph_pb2", "GraphDef", stored)
    return [{node["name"]: node.get("input", []) for node in graph["node"]} for graph in messages]


def hparams(folder):
    """Each set of hyperparameters of a run, as {name: value}."""
    points = judge.points(folder, "_hparams_/session_start_info")
    stored = [point.value["metadata"]["plugin_data"]["content"] for point in points]
    messages = parsed("tensorboard.plugins.hparams.plugin_data_pb2", "HParamsPluginData", stored)
    sets = [message["session_start_info"].get("hparams", {}) for message in messages]
    return [{name: value.popitem()[1] for name, value in values.items()} for values in sets]


if __name__ == "__main__":
    site.addsitedir(sys.argv[1])
    parse = getattr(importlib.import_module(sys.argv[2]), sys.argv[3]).FromString
    items = pickle.load(sys.stdin.buffer)
    pickle.dump([judge.as_dict(parse(item)) for item in items], sys.stdout.buffer)
