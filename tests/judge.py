"""Reads event files with TensorFlow's reader, or else TensorBoard's. Never with ours.

Messages come back as dicts of the fields that are set. A cell that can import neither
keeps a TensorBoard in `<prefix>/judge`, and then this file also runs as its server.
"""

import atexit
import collections
import functools
import os
import pickle
import subprocess
import sys

_OWN_COPY = os.path.join(sys.prefix, "judge")

Point = collections.namedtuple("Point", "tag step wall_time value")


def messages():
    """The judge's modules for Event and for Summary."""
    try:
        from tensorflow.core.framework import summary_pb2
        from tensorflow.core.util import event_pb2
    except ImportError:
        from tensorboard.compat.proto import event_pb2, summary_pb2
    return event_pb2, summary_pb2


def records(path):
    try:
        import tensorflow as tf
    except ImportError:
        return _records_by_tensorboard(path)
    v1 = getattr(tf.compat, "v1", tf)
    return list(v1.python_io.tf_record_iterator(os.fsencode(path)))


def _records_by_tensorboard(path):
    from tensorboard.compat.tensorflow_stub import errors, pywrap_tensorflow

    reader, found = pywrap_tensorflow.PyRecordReader_New(path), []
    try:
        while True:
            reader.GetNext()
            found.append(reader.record())
    except errors.OutOfRangeError:
        return found


def as_dict(value):
    if hasattr(value, "ListFields"):
        return {field.name: as_dict(content) for field, content in value.ListFields()}
    if isinstance(value, (bool, int, float, str, bytes)):
        return value
    if hasattr(value, "items"):
        return {key: as_dict(item) for key, item in value.items()}
    return [as_dict(item) for item in value]


def _read(path):
    found = records(path)
    if "://" not in path:
        # Some readers stop at a torn record without a word.
        assert sum(len(record) + 16 for record in found) == os.path.getsize(path), path
    return [as_dict(messages()[0].Event.FromString(record)) for record in found]


@functools.lru_cache(maxsize=None)
def _server():
    command = [sys.executable, "-S", "-E", "-W", "ignore", __file__, _OWN_COPY]
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    atexit.register(server.communicate, timeout=10)
    return server


def file_events(path):
    if not os.path.isdir(_OWN_COPY):
        return _read(str(path))
    pickle.dump(os.path.abspath(path), _server().stdin)
    _server().stdin.flush()
    answer = pickle.load(_server().stdout)
    assert isinstance(answer, list), answer
    return answer


def files(folder):
    return sorted(os.path.join(folder, name) for name in os.listdir(folder) if "tfevents" in name)


def events(folder):
    """A run's events, after the version record that must open each file."""
    found = []
    for path in files(folder):
        first, *rest = file_events(path)
        assert first["file_version"] == "brain.Event:2"
        found += rest
    return found


def points(folder, tag=None):
    return [
        Point(value.get("tag", ""), event.get("step", 0), event.get("wall_time", 0.0), value)
        for event in events(folder)
        for value in event.get("summary", {}).get("value", [])
        if tag in (None, value.get("tag", ""))
    ]


def scalars(folder):
    """{tag: [(step, number)]}, from `simple_value` alone."""
    found = {}
    for point in points(folder):
        if "simple_value" in point.value:
            found.setdefault(point.tag, []).append((point.step, point.value["simple_value"]))
    return found


def texts(folder):
    """{tag: [(step, strings...)]}"""
    found = {}
    for point in points(folder):
        if point.value.get("metadata", {}).get("plugin_data", {}).get("plugin_name") == "text":
            strings = [text.decode() for text in point.value["tensor"]["string_val"]]
            found.setdefault(point.tag, []).append((point.step, *strings))
    return found


def _serve():
    import site

    site.addsitedir(sys.argv[1])
    while sys.stdin.buffer.peek(1):
        try:
            answer = _read(pickle.load(sys.stdin.buffer))
        except Exception as error:
            answer = repr(error)
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
