"""Programs for test_processes.py: `scenarios.py NAME BACKEND...`.

Each works on all back ends at once. A back end's run goes into the folder of its name.
"""

import faulthandler
import gc
import json
import multiprocessing
import os
import queue
import signal
import sys
import threading

from tfcompat_summary import SummaryWriter

BACKENDS = sys.argv[2:]


def open_all(**options):
    return [SummaryWriter(backend, backend=backend, **options) for backend in BACKENDS]


def write(writers, tag, steps):
    for step in steps:
        for writer in writers:
            writer.add_scalar(tag, step, step)


def in_children(method, target, arguments):
    context = multiprocessing.get_context(method)
    children = [context.Process(target=target, args=each) for each in arguments]
    for child in children:
        child.start()
    for child in children:
        child.join(120)
        child.terminate()
    assert [child.exitcode for child in children] == [0] * len(children)


def kill():
    """With eager execution off, where a TF 2 writer left to itself writes nothing."""
    if "tf2-summary" in BACKENDS:
        import tensorflow as tf

        tf.compat.v1.disable_eager_execution()
    writers = open_all()
    write(writers, "x", range(105))
    os.kill(os.getpid(), 9)


def exit_without_close():
    global kept
    kept = open_all(buffered=True), [SummaryWriter(f"unused-{b}", backend=b) for b in BACKENDS]
    write(kept[0], "x", range(5))


def forked_child(writers, tag):
    write(writers, tag, range(20))
    assert {writer.backend for writer in writers} == {"python"}


def fork():
    """Forks while another thread is in the middle of writing."""
    writers = open_all()
    buffered = [SummaryWriter(f"buffered-{b}", backend=b, buffered=True) for b in BACKENDS]
    silent = [SummaryWriter(f"silent-{b}", backend=b) for b in BACKENDS]
    write(buffered, "parent", range(3))
    busy = threading.Thread(target=write, args=(writers, "parent", range(500)))
    busy.start()
    everyone = writers + buffered + silent
    in_children("fork", forked_child, [(everyone, f"child{n}") for n in range(4)])
    busy.join()
    write(writers, "parent", [500])
    assert [writer.backend for writer in writers] == BACKENDS


def fork_and_exit():
    """A child that runs its exit handlers and destructors, as multiprocessing's do not."""
    writers = open_all() + [
        SummaryWriter(f"buffered-{b}", backend=b, buffered=True) for b in BACKENDS
    ]
    write(writers, "parent", range(3))
    for tag in ("child", None):
        pid = os.fork()
        if pid == 0:
            signal.alarm(60)
            if tag:
                write(writers, tag, range(3))
            sys.exit(0)
        assert os.waitpid(pid, 0)[1] == 0
    write(writers, "parent", [3])


def spawned_child(writers):
    write(writers, "child", range(3))
    assert [writer.backend for writer in writers] == BACKENDS
    os._exit(0)


def spawn():
    writers = open_all(buffered=True)
    write(writers, "parent", [0])
    in_children("spawn", spawned_child, [(writers,)])
    write(writers, "parent", [1])


def racer(barrier, tag):
    barrier.wait()
    write(open_all(), tag, range(10))


def race():
    barrier = multiprocessing.get_context("fork").Barrier(4)
    in_children("fork", racer, [(barrier, f"p{n}") for n in range(4)])


def full_disk():
    """A size limit fails writes as a full disk does: what fits goes in, and then an error."""
    import resource

    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    errors = {}

    def attempt(limit, key, action, *arguments):
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, unlimited[1]))
        try:
            action(*arguments)
        except OSError as error:
            errors.setdefault(key, []).append(str(error))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)

    for backend, writer in zip(BACKENDS, open_all()):
        write([writer], "x", range(3))
        attempt(2000, backend, writer.add_text, "large", "x" * 50_000)
        write([writer], "x", [3])
        for _ in range(3):
            attempt(10, backend, writer.add_scalar, "small", 1)
        write([writer], "x", [4])

        buffered = SummaryWriter(f"buffered-{backend}", backend=backend, buffered=True)
        write([buffered], "x", range(50))
        attempt(500, backend, buffered.flush)
        buffered.close()
    print(json.dumps(errors))


def collected_in_other_threads():
    """The collector ends forgotten writers in threads that a write is waiting for."""

    def collecting_first(method):
        def call(self):
            if threading.get_ident() != threading.main_thread().ident:
                gc.collect()
            method(self)

        return call

    def forget(backend, step):
        forgotten = SummaryWriter(backend, backend=backend, buffered=True)
        forgotten.itself = forgotten
        write([forgotten], "forgotten", [step])

    if sys.version_info >= (3, 7):
        gc.freeze()  # novermin (It spares each collection a walk through all of TensorFlow.)
    writers = open_all()
    buffered = open_all(buffered=True)
    gc.disable()
    faulthandler.dump_traceback_later(60, exit=True)
    # A thread sets an event as it starts, and that of TensorFlow's FileWriter empties a queue.
    threading.Event.set = collecting_first(threading.Event.set)
    queue.Queue.task_done = collecting_first(queue.Queue.task_done)
    for step, group in enumerate([writers, buffered]):
        for backend, writer in zip(BACKENDS, group):
            forget(backend, step)
            write([writer], "x", [step])


if __name__ == "__main__":
    globals()[sys.argv[1]]()
