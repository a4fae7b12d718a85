"""A signal handler may write, close or raise at any line of a write."""

import itertools
import os
import signal
import sys

import judge
import pytest
from helpers import needs, script

import tfcompat_summary

PACKAGE = os.path.dirname(tfcompat_summary.__file__)


class Preempted(TimeoutError):
    pass


def interrupt(writer, handler, stride=1):
    """Writes steps from 0 on, each with `handler(step)` at a later line of our code."""
    step = 0
    while True:
        lines, target = itertools.count(), step * stride

        def trace(frame, event, _, step=step, lines=lines):
            if event == "line" and next(lines) == step * stride:
                handler(step)
            return trace if frame.f_code.co_filename.startswith(PACKAGE) else None

        writer.add_scalar("loop", 0, -1)  # So that each round finds an open file.
        before = sys.gettrace()
        sys.settrace(trace)
        try:
            writer.add_scalar("loop", 0, step)
        finally:
            sys.settrace(before)
        if next(lines) <= target:
            assert target > 20
            return step
        step += 1


def steps(folder, tag):
    return [point.step for point in judge.points(folder, tag) if point.step >= 0]


def test_a_handler_writes(writer, run):
    def handler(step):
        writer.add_scalar("handler", 0, step)
        # The point is in the latest file, even if the handler now ends the process.
        event = judge.file_events(judge.files(run)[-1])[-1]
        assert (event.get("step", 0), event["summary"]["value"][0]["tag"]) == (step, "handler")

    # A new file of tf2-summary may have to wait a second for a name that sorts last.
    count = interrupt(writer, handler, stride=20 if writer.backend == "tf2-summary" else 1)
    assert steps(run, "handler") == list(range(count))
    assert steps(run, "loop") == list(range(count + 1))
    assert judge.points(run)[-1][:2] == ("loop", count)


def test_a_handler_closes(writer, run):
    count = interrupt(writer, lambda _: writer.close())
    assert steps(run, "loop") == list(range(count + 1))


@needs("posix", "numpy")
def test_a_handlers_exception_stays_its_own(writer, run, monkeypatch):
    def preempt(*_):
        raise Preempted

    def signalled(*_, **__):
        os.kill(os.getpid(), signal.SIGUSR1)
        signal.getsignal(signal.SIGUSR1)  # Handlers run between two calls.

    class Slow:
        shape, __array__ = (), signalled

    writer.add_scalar("x", 0, 0)
    before = signal.signal(signal.SIGUSR1, preempt)
    try:
        with pytest.raises(Preempted):
            writer.add_scalar("x", Slow(), 1)
        with monkeypatch.context() as patch, pytest.raises(Preempted):
            patch.setattr(type(writer._run_writer._log.open()), "write", signalled)
            writer.add_scalar("x", 0, 1)
    finally:
        signal.signal(signal.SIGUSR1, before)
    writer.add_scalar("x", 0, 2)
    assert steps(run, "x") == [0, 2]


@needs("posix", "each-python")
def test_a_worker_ends_although_its_waiting_main_thread_missed_sigterm(tmp_path):
    code = """
        import signal, threading, time
        from tfcompat_summary.system.termination import before_termination

        def take_the_signal():
            time.sleep(0.2)
            signal.pthread_kill(threading.get_ident(), signal.SIGTERM)

        before_termination(lambda: print("flushed", flush=True))
        threading.Thread(target=take_the_signal).start()
        threading.Event().wait(20)
        print("never woken", flush=True)
    """
    assert script(code, cwd=tmp_path, status=-signal.SIGTERM).stdout == "flushed\n"
