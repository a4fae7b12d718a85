"""What a topic is given: sides that take turns, each in a child process, and folders for input."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile

HERE = os.path.dirname(os.path.abspath(__file__))


class Side:
    """One way of doing the work. `function(*arguments)` runs in a child, and returns a `Job`.

    The child imports the function's module, so that module must import heavy packages late.

    Args:
        python: The name of one of the runner's other Pythons.
        host: Sides with the same host share a process for a whole run, to spare a slow import.
        turns: Fewer turns than the others take, for a side that needs many seconds for one.
    """

    def __init__(self, function, *arguments, python=None, host=None, turns=None):
        self.call = function.__module__, function.__name__, arguments
        self.python, self.host, self.turns = python, host, turns

    def plays(self, turn, turns):
        """Whether this is one of its turns, which are spread evenly."""
        own = min(self.turns or turns, turns)
        return turn in {(2 * number + 1) * turns // (2 * own) for number in range(own)}


class Child:
    def __init__(self, python):
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._errors}
        self._process = subprocess.Popen([python, f"{HERE}/child.py"], text=True, **pipes)

    def ask(self, *request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        if not answer:
            self._errors.seek(0)
            raise RuntimeError(f"{request} failed:\n{self._errors.read()[-3000:]}")
        return json.loads(answer)

    def close(self):
        self._process.communicate()
        self._errors.close()


class Bench:
    def __init__(self, root, pythons):
        self.root, self._pythons = root, {None: sys.executable, **pythons}
        self._hosts = {}

    def python(self, name):
        if not self._pythons[name]:
            raise RuntimeError(f"this topic needs --{name}-python")
        return self._pythons[name]

    def folder(self, name, make, *arguments):
        """Input that all runs share. `make(folder, *arguments)` is called the first time."""
        folder = os.path.join(self.root, name)
        if not os.path.exists(folder):
            make(folder, *arguments)
        return folder

    def take_turns(self, sides, turns=5):
        """Time `{name: Side}` in turns, so that a slow spell of the machine hits all alike.

        Returns:
            For each name, the medians `cpu` and `wall` in seconds and `peak` in megabytes, and
            the job's `outcome`.
        """
        with contextlib.ExitStack() as stack:
            children = {name: self._child_for(side, stack) for name, side in sides.items()}
            for name, side in sides.items():
                children[name].ask("prepare", name, *side.call)
            rounds = {name: [] for name in sides}
            for turn in range(turns):
                for name, side in sides.items():
                    if side.plays(turn, turns):
                        rounds[name] += children[name].ask("turn", name)
            return {
                name: {**medians(rounds[name]), "outcome": children[name].ask("finish", name)}
                for name in sides
            }

    def _child_for(self, side, stack):
        python = self.python(side.python)
        if side.host is None:
            return stack.enter_context(contextlib.closing(Child(python)))
        if (python, side.host) not in self._hosts:
            self._hosts[python, side.host] = Child(python)
        return self._hosts[python, side.host]

    def close_hosts(self):
        while self._hosts:
            self._hosts.popitem()[1].close()

    def script(self, path, *arguments, python=None):
        """Run a script to its end. Returns the JSON of the last line that it prints."""
        command = [self.python(python), path, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr[-3000:]}")
        return json.loads(done.stdout.splitlines()[-1])


def medians(rounds):
    return {key: statistics.median(figures[key] for figures in rounds) for key in rounds[0]}


def ratio(results, slow, fast):
    """The CPU time of one side over that of another."""
    return results[slow]["cpu"] / results[fast]["cpu"]
