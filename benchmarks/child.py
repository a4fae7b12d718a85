"""A process that does sides' work on request, and times it. It speaks JSON, a line at a time."""

import importlib
import json
import os
import resource
import sys
import time
from typing import Any, Callable, NamedTuple

_TURN_SECONDS = 0.05


class Job(NamedTuple):
    """What a side's function returns, once it has done its imports and prepared its input."""

    action: Callable[[], Any]
    """The work that is timed."""
    outcome: Callable[[Any], Any] = lambda _: None
    """Turns the action's last result into JSON for the topic to check."""
    reset: Callable[[], Any] = lambda: None
    """Runs before each action."""


def peak_megabytes(pid="self"):
    with open(f"/proc/{pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


def cpu_seconds():
    """Of this process's threads, and of the processes that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def cpu_seconds_of(pid):
    return time.clock_gettime(~pid << 3 | 2)  # This is how Linux names a process's CPU clock.


class Worker:
    def __init__(self):
        self._jobs, self._results = {}, {}

    def prepare(self, name, module, function, arguments):
        self._jobs[name] = getattr(importlib.import_module(module), function)(*arguments)

    def turn(self, name):
        """Do the job once, or for a moment if it is quick. Returns each round's figures."""
        rounds, end = [], time.perf_counter() + _TURN_SECONDS
        while not rounds or time.perf_counter() < end:
            rounds.append(self._round(name))
        return rounds

    def _round(self, name):
        job = self._jobs[name]
        self._results[name] = None  # Two results must never be in memory at once.
        job.reset()
        with open("/proc/self/clear_refs", "w") as control:
            control.write("5")  # The peak of memory starts afresh.
        cpu, wall = cpu_seconds(), time.perf_counter()
        result = self._results[name] = job.action()
        wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
        server = getattr(result, "server_pid", None)
        if server:
            return {"cpu": cpu_seconds_of(server), "wall": wall, "peak": peak_megabytes(server)}
        return {"cpu": cpu, "wall": wall, "peak": peak_megabytes()}

    def finish(self, name):
        return self._jobs.pop(name).outcome(self._results.pop(name))


def serve():
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Some peers print.
    worker = Worker()
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(worker, method)(*arguments)), file=answers, flush=True)


if __name__ == "__main__":
    serve()
