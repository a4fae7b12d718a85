"""Each reader as `read(folder)`, which returns something that `checks.digest` can sum up.

`load(name)` does the imports, which are not timed.
"""

import glob
import os
import subprocess
import tempfile

import checks
from bench import Side
from child import Job
from workloads import TAGS
from writers import without_tensorflow


def ours(tags=None):
    from tfcompat_summary import read_scalars

    return lambda folder: read_scalars(folder, tags), lambda by_tag: [
        (s.steps.tolist(), s.values.tolist()) for s in by_tag.values()
    ]


def ours_last_step():
    from tfcompat_summary import last_step

    return lambda folder: last_step(folder, TAGS[0]), None


def accumulator(with_tensorflow):
    if with_tensorflow:
        import tensorflow  # noqa: F401
    else:
        without_tensorflow()
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    def read(folder):
        loaded = EventAccumulator(folder, {"scalars": 0}).Reload()
        return [loaded.Scalars(tag) for tag in loaded.Tags()["scalars"]]

    def columns(curves):
        return [([e.step for e in curve], [e.value for e in curve]) for curve in curves]

    return read, columns


def summary_iterator():
    import tensorflow as tf

    def read(folder):
        by_tag = {}
        for path in sorted(glob.glob(os.path.join(folder, "*tfevents*"))):
            for event in tf.compat.v1.train.summary_iterator(path):
                for value in event.summary.value:
                    if value.HasField("simple_value"):
                        by_tag.setdefault(value.tag, []).append((event.step, value.simple_value))
        return by_tag

    return read, lambda by_tag: [tuple(zip(*points)) for points in by_tag.values()]


def tbparse():
    without_tensorflow()
    from tbparse import SummaryReader

    def read(folder):
        return SummaryReader(folder, event_types={"scalars"}).scalars

    return read, lambda frame: [(frame.step.tolist(), frame.value.tolist())]


class RustServer:
    """TensorBoard's data server on loopback, from its start until it has loaded the run."""

    def __init__(self, folder):
        from tensorboard_data_server import server_binary

        with tempfile.NamedTemporaryFile("r") as port_file:
            options = {"logdir": folder, "host": "127.0.0.1", "port": 0, "reload": "once"}
            options.update({"port-file": port_file.name, "samples-per-plugin": "scalars=all"})
            command = [server_binary(), "--checksum", "--die-after-stdin", "--verbose"]
            command += [f"--{name}={value}" for name, value in options.items()]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
            )
            next(line for line in self._process.stderr if b"Finished load cycle" in line)
            self._port = port_file.read().strip()
        self.server_pid = self._process.pid

    def columns(self):
        import grpc
        from tensorboard.data.proto import data_provider_pb2, data_provider_pb2_grpc

        options = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0)]
        with grpc.insecure_channel(f"127.0.0.1:{self._port}", options) as channel:
            request = data_provider_pb2.ReadScalarsRequest()
            request.plugin_filter.plugin_name, request.downsample.num_points = "scalars", 10**9
            stub = data_provider_pb2_grpc.TensorBoardDataProviderStub(channel)
            return [
                (t.data.step, t.data.value) for r in stub.ReadScalars(request).runs for t in r.tags
            ]

    def __del__(self):
        self._process.terminate()
        self._process.wait()


def rust_server():
    import tensorboard_data_server  # noqa: F401

    return RustServer, RustServer.columns


_LOADERS = {
    "ours": ours,
    "ours, tags=": lambda: ours(TAGS),
    "ours last_step": ours_last_step,
    "EventAccumulator": lambda: accumulator(with_tensorflow=False),
    "EventAccumulator with TF": lambda: accumulator(with_tensorflow=True),
    "summary_iterator": summary_iterator,
    "tbparse": tbparse,
    "Rust server": rust_server,
}


def load(name):
    return _LOADERS[name]()


def job(name, folder):
    read, columns = load(name)
    return Job(lambda: read(folder), lambda x: checks.digest(columns(x)) if columns else x)


def side(name, folder, turns=None):
    host = "tensorflow" if name in ("summary_iterator", "EventAccumulator with TF") else None
    return Side(job, name, folder, host=host, turns=turns)


def check(results, expected):
    for name, result in results.items():
        assert result["outcome"] == expected, f"{name} read {result['outcome']}, not {expected}"
