"""One measurement, in a process of its own: `child.py JOB ARGUMENT...` prints JSON."""

import os
import sys
import time

_REPEATS, _BUDGET_SECONDS = 40, 4


def peak_megabytes(pid="self"):
    with open(f"/proc/{pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


def cpu_seconds_of(pid):
    with open(f"/proc/{pid}/stat") as stat:
        ticks = sum(map(int, stat.read().rpartition(")")[2].split()[11:13]))
    return ticks / os.sysconf("SC_CLK_TCK")


def best_of(action):
    """The quickest of a few rounds. Returns its figures, and the last round's result."""
    rounds, started = [], time.perf_counter()
    while not rounds or (
        len(rounds) < _REPEATS and time.perf_counter() - started < _BUDGET_SECONDS
    ):
        result = None  # Free the last result, so that two are never in memory at once.
        cpu, wall = time.process_time(), time.perf_counter()
        result = action(len(rounds))
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        pid = getattr(result, "pid", "self")  # a server that has done the work
        rounds.append((cpu if pid == "self" else cpu_seconds_of(pid), wall))
    cpu, wall = map(min, zip(*rounds))
    return {"cpu": cpu, "wall": wall, "peak": peak_megabytes(pid)}, result


def write(name, workload, count, folder):
    import workloads
    import writers

    open_, work = writers.load(name), workloads.WORKLOADS[workload](int(count))

    def action(round_):
        writer = open_(os.path.join(folder, str(round_)))
        work(writer)
        writer.close()

    return best_of(action)[0]


def convert(kind, count):
    """What the framework itself takes to hand over its numbers."""
    import workloads

    values = [workloads.converter(kind)(0.5)] * int(count)
    return best_of(lambda _: list(map(float, values)))[0]


def start(name, folder):
    import writers

    writer = writers.load(name)(os.path.join(folder, "0"))
    writer.scalar("train/metric_0", 0.0, 1)
    writer.close()
    # The parent takes the wall time, from before this process began.
    return {"cpu": time.process_time(), "end": time.time(), "peak": peak_megabytes()}


def read(name, folder):
    import readers

    read_, columns = readers.load(name)
    figures, result = best_of(lambda _: read_(folder))
    return {**figures, "digest": result if columns is None else readers.digest(columns(result))}


if __name__ == "__main__":
    answer = globals()[sys.argv[1]](*sys.argv[2:])
    import json

    print(json.dumps(answer))
