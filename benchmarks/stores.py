"""Writers on an object store: what they send, and what they keep when something goes wrong.

Run it in an environment without TensorFlow that has moto[s3,server], s3fs, tensorboard and
tensorboardX. The server is on loopback. `stores.py traffic` or `stores.py faults` runs one part.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
import uuid

import report
from report import Goal

sys.path.append(os.path.join(os.path.dirname(os.path.abspath(__file__)), os.pardir, "tests"))

POINTS = 105
WRITERS = ["tensorboard", "tensorboardX", "ours"]  # torch's writer stands on the first.
FAULTS = ["exit without close", "SIGKILL", "a pool's workers", "an outage of 15 s"]
_HANG_SECONDS = 60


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
    return Goal("200,000 scalars: bytes sent over bytes stored", ratio, 3, at_most=True)


def simulated_day():
    """A row of 20 values a second. A flush after every tenth stands in for the buffer's timer."""
    import fsspec
    from fsspec.implementations.memory import MemoryFileSystem

    from tfcompat_summary import SummaryWriter

    sent = []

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
    with SummaryWriter("counting://day/run", flush_secs=10**6) as writer:
        for second in range(86_400):
            writer.log(row, second)
            if second % 10 == 9:
                writer.flush()
    yield Goal("A day of rows: objects", len(dict(sent)), 200, at_most=True, unit="")
    yield Goal("A day of rows: GB sent", sum(size for _, size in sent) / 1e9, 2, True, "")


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
    writer = open_writer(name, url)
    if fault == "a pool's workers":
        with multiprocessing.get_context("fork").Pool(3) as pool:
            pool.map(write, [range(start, POINTS, 3) for start in range(3)])
        writer.close()
    elif fault.startswith("an outage"):
        print("opened", flush=True)
        for step in range(POINTS):
            write([step])
            time.sleep(0.2)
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


def outcome(relay, client, name, fault):
    url = new_url(client)
    command = [sys.executable, __file__, "play", name, fault, url]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "start_new_session": True}
    with subprocess.Popen(command, **options) as child:
        if fault.startswith("an outage") and child.stdout.readline():
            relay.is_down = True
            time.sleep(15)
            relay.is_down = False
        try:
            ending = "raises" if child.wait(_HANG_SECONDS) == 1 else ""
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, 9)
            ending = "hangs"
    steps = points_in(client, url)
    doubled = len(steps) - len(set(steps))
    return ", ".join(filter(None, [str(len(set(steps))), doubled and f"{doubled} doubled", ending]))


def main(parts):
    import s3_server

    with s3_server.serving() as relay:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
            del os.environ[name]
        os.environ.update(relay.environment())
        import boto3

        client = boto3.client("s3")
        if "traffic" in parts:
            goals = [many_scalars(relay, client), *simulated_day()]
            rows = [[goal.what, report.figure(goal.measured), str(goal.target)] for goal in goals]
            report.table("Traffic to an object store", ["", "measured", "at most"], rows)
            assert all(goal.met for goal in goals)
        if "faults" in parts:
            rows = [[x, *(outcome(relay, client, name, x) for name in WRITERS)] for x in FAULTS]
            report.table(f"Points that can be read from S3, of {POINTS}", ["", *WRITERS], rows)


if __name__ == "__main__":
    if sys.argv[1:2] == ["play"]:
        play(*sys.argv[2:])
    else:
        main(sys.argv[1:] or ["traffic", "faults"])
