"""How many points each writer keeps when it meets a fault.

`faults.py WRITER FOLDER` plays each fault in a fork, and prints JSON. The forks share the imports,
which take seconds. No writer is opened before them.
"""

import contextlib
import json
import os
import resource
import shutil
import signal
import sys
import tempfile
import time
import warnings

import checks
import writers
from report import Table

POINTS = 1005
WRITERS = ["tf.summary", "tensorboardX", "torch"]
WRITERS += [f"ours {backend}" for backend in writers.BACKENDS]
_RAISED, _WARNED = 1, 4
_ENDINGS = {_RAISED: "raises", _WARNED: "warns", 0: "", -signal.SIGTERM: "", -signal.SIGKILL: ""}


def write(writer, tag="x", count=POINTS):
    for step in range(count):
        writer.scalar(tag, 1.0, step)


def exit_without_close(open_, folder):
    global kept
    kept = open_(folder)
    write(kept)


def killed_by(number):
    def fault(open_, folder):
        exit_without_close(open_, folder)
        os.kill(os.getpid(), number)

    return fault


def forked_children(open_, folder):
    """1,005 points in all: 205 of the parent's, and 200 of each of four children."""
    import multiprocessing

    writer = open_(folder)
    write(writer, "parent", 205)

    context = multiprocessing.get_context("fork")
    children = [context.Process(target=write, args=(writer, f"child{n}", 200)) for n in range(4)]
    for process in children:
        process.start()
    for process in children:
        process.join()
    writer.close()


def pool_task(number, scalar=None):
    for step in range(POINTS // 5):
        (scalar or kept.scalar)(f"task{number}", 1.0, step)


def pool(sends_copies):
    """Five tasks in a pool, which ends its workers with SIGTERM as its block is left."""

    def fault(open_, folder):
        import multiprocessing

        global kept
        kept = open_(folder)
        tasks = [(number, kept.scalar if sends_copies else None) for number in range(5)]
        with multiprocessing.get_context("fork").Pool(2) as workers:
            workers.starmap(pool_task, tasks, 1)
        kept.close()

    return fault


def disk_full(open_, folder):
    writer = open_(folder)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
    write(writer)
    writer.close()


def two_writers(open_, folder):
    time.sleep(1 - time.time() % 1)
    for tag, count in (("first", 500), ("second", 505)):
        writer = open_(folder)
        write(writer, tag, count)
        writer.close()


def folder_deleted(open_, folder):
    writer = open_(folder)
    write(writer, "before", 500)
    shutil.rmtree(folder)
    write(writer, "after", 505)
    writer.close()


FAULTS = {
    "exit without close": exit_without_close,
    "SIGTERM": killed_by(signal.SIGTERM),
    "SIGKILL": killed_by(signal.SIGKILL),
    "forked children share the writer": forked_children,
    "a pool inherits the writer": pool(sends_copies=False),
    "a pool is sent the writer": pool(sends_copies=True),
    "disk full": disk_full,
    "two writers, one second": two_writers,
    "folder deleted": folder_deleted,
}


def play(fault, open_, folder):
    """In the fork. Ending Python is slow with TensorFlow, so only the fault about that does it."""
    os.setsid()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            fault(open_, folder)
        except Exception:
            os._exit(_RAISED)
    leave = sys.exit if fault is exit_without_close else os._exit
    leave(_WARNED if any(folder in str(warning.message) for warning in caught) else 0)


def ending_of(pid, idle_seconds):
    """Wait for a child that leads its own process group, and say what it saw.

    It hangs if it and its children stay idle. A limit on time would blame it for a busy machine.
    """
    import psutil

    process, used = psutil.Process(pid), -1
    while True:
        with contextlib.suppress(psutil.TimeoutExpired):
            return _ENDINGS.get(process.wait(idle_seconds), "crashes")
        with contextlib.suppress(psutil.NoSuchProcess):
            members = [process, *process.children(recursive=True)]
            before, used = used, sum(sum(member.cpu_times()[:4]) for member in members)
            if abs(used - before) < 0.02 * idle_seconds:
                os.killpg(pid, signal.SIGKILL)
                process.wait()
                return "hangs"


def main(name, root):
    open_, endings = writers.load(name), {}
    for title, fault in FAULTS.items():
        pid = os.fork()
        if pid == 0:
            play(fault, open_, os.path.join(root, title))
        endings[title] = ending_of(pid, idle_seconds=2.5)
    print(json.dumps(endings))


def cell(points, ending):
    doubled = len(points) - len(set(points))
    parts = [f"{len(set(points)):,}", doubled and f"{doubled} doubled", ending]
    return ", ".join(filter(None, parts))


def measure_once(bench):
    from concurrent.futures import ThreadPoolExecutor

    roots = [tempfile.mkdtemp(dir=bench.root) for _ in WRITERS]
    with ThreadPoolExecutor(2) as threads:  # Much of the time goes to waiting for those that hang.
        endings = list(threads.map(bench.script, [__file__] * len(roots), WRITERS, roots))
    rows = [[title] for title in FAULTS]
    for root, ending in zip(roots, endings):
        for row, title in zip(rows, FAULTS):
            points = [(step, value.tag) for step, value in checks.values(f"{root}/{title}")]
            row.append(cell(points, ending[title]))
    note = (
        f"Each writer is given {POINTS:,} scalars and meets one fault. A cell has the points\n"
        'that can be read afterwards, and what the program saw. "Disk full" is a limit of\n'
        "5,000 bytes on the size of a file."
    )
    yield Table("Faults on a local disk", ["", *WRITERS], rows, note, in_manual=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
