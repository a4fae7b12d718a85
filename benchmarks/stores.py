"""Writers on an object store: what they send, and what they keep when something goes wrong.

The work is done by this file as a script, on a Python without TensorFlow. It starts its own S3
server on loopback, and prints JSON.
"""

import contextlib
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
import uuid
from unittest import mock

from faults import cell, ending_of
from report import Goal, Table

sys.path.append(os.path.join(os.path.dirname(os.path.abspath(__file__)), os.pardir, "tests"))

POINTS = 105
WRITERS = ["tensorboard", "tensorboardX", "ours"]  # torch's writer stands on the first.
FAULTS = ["exit without close", "SIGKILL", "a pool's workers", "an outage of 15 s"]


def new_url(client):
    bucket = uuid.uuid4().hex
    client.create_bucket(Bucket=bucket)
    return f"s3://{bucket}/run"


def many_scalars(relay, client):
    from tfcompat_summary import SummaryWriter

    url, relay.bytes_sent = new_url(client), 0
    with SummaryWriter(url) as writer:
        for step in range(200_000):
            writer.add_scalar("train/loss", 1 / (step + 1), step)
    objects = client.list_objects_v2(Bucket=url.split("/")[2])["Contents"]
    ratio = relay.bytes_sent / sum(entry["Size"] for entry in objects)
    return Goal("200,000 scalars to S3: bytes sent over bytes stored", ratio, 3, at_most=True)


def simulated_day():
    """A row of 20 values a second. A flush after every tenth stands in for the buffer's timer."""
    import fsspec
    from fsspec.implementations.memory import MemoryFileSystem

    from tfcompat_summary import SummaryWriter

    sent, clock = [], [0]

    class CountingStore(MemoryFileSystem):
        protocol = "counting"

        @classmethod
        def _strip_protocol(cls, path):
            return super()._strip_protocol(path.replace("counting://", ""))

        def pipe_file(self, path, value, **options):
            sent.append((path, len(value)))
            super().pipe_file(path, value, **options)

    fsspec.register_implementation("counting", CountingStore)
    row = {f"train/statistic_{number}": 0.5 for number in range(20)}
    with mock.patch("tfcompat_summary.backends.write_rate.monotonic", lambda: clock[0]):
        writer = SummaryWriter("counting://day/run", flush_secs=10**6)
        for second in range(86_400):
            clock[0] = second
            writer.log(row, second)
            if second % 10 == 9:
                writer.flush()
        writer.close()
    yield Goal("Objects made by a day of one row a second", len(dict(sent)), 200, True, "")
    yield Goal("That day's traffic", sum(size for _, size in sent) / 1e9, 2, True, " GB")


def open_writer(name, url):
    if name == "tensorboard":
        from tensorboard.summary import Writer
    elif name == "tensorboardX":
        from tensorboardX import SummaryWriter as Writer
    else:
        from tfcompat_summary import SummaryWriter as Writer
    return Writer(url)


def write(steps):
    for step in steps:
        writer.add_scalar("x", 1.0, step)


def play(name, fault, url):
    global writer
    assert os.environ["AWS_ENDPOINT_URL"].startswith("http://127.0.0.1:")
    writer = open_writer(name, url)
    if fault == "a pool's workers":
        with multiprocessing.get_context("fork").Pool(3) as pool:
            pool.map(write, [range(start, POINTS, 3) for start in range(3)])
        writer.close()
    elif fault.startswith("an outage"):
        print("opened", flush=True)
        sys.stdin.read()  # It is closed when the outage begins.
        for step in range(POINTS):
            write([step])
            time.sleep(0.16)
        writer.close()
    else:
        write(range(POINTS))
        if fault == "SIGKILL":
            os.kill(os.getpid(), 9)


def points_in(client, url):
    from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader

    bucket, steps = url.split("/")[2], []
    for entry in client.list_objects_v2(Bucket=bucket).get("Contents", []):
        with tempfile.NamedTemporaryFile() as file:
            file.write(client.get_object(Bucket=bucket, Key=entry["Key"])["Body"].read())
            file.flush()
            events = LegacyEventFileLoader(file.name).Load()
            steps += [event.step for event in events if event.summary.value]
    return steps


def outcomes(relay, client, fault):
    """A row of the table. The writers meet the fault together, since most of it is waiting."""
    urls = [new_url(client) for _ in WRITERS]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "start_new_session": True}
    commands = [[sys.executable, __file__, name, fault, url] for name, url in zip(WRITERS, urls)]
    with contextlib.ExitStack() as stack:
        children = [
            stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, **options))
            for command in commands
        ]
        is_outage = fault.startswith("an outage")
        if is_outage:
            assert all(child.stdout.readline() for child in children)
            relay.is_down = True
            for child in children:
                child.stdin.close()
            time.sleep(15)
            relay.is_down = False
        idle_seconds = 20 if is_outage else 3  # A client waits before it tries again.
        endings = [ending_of(child.pid, idle_seconds) for child in children]
    return [fault, *(cell(points_in(client, url), ending) for url, ending in zip(urls, endings))]


def main():
    import s3_server

    with s3_server.serving() as relay:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
            del os.environ[name]
        os.environ.update(relay.environment())
        import boto3

        client = boto3.client("s3")
        goals = [many_scalars(relay, client), *simulated_day()]
        print(json.dumps([goals, [outcomes(relay, client, fault) for fault in FAULTS]]))


def measure_once(bench):
    goals, rows = bench.script(__file__, python="stores")
    yield from map(Goal._make, goals)
    note = (
        f"As on a disk, with {POINTS} scalars. torch's writer stands on tensorboard's. On a store\n"
        "ours buffers too, so a kill loses the last `flush_secs`, unless `buffered=False`."
    )
    yield Table("Faults on S3", ["", *WRITERS], rows, note, in_manual=True)


if __name__ == "__main__":
    play(*sys.argv[1:]) if sys.argv[1:] else main()
