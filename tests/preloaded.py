"""A Python that imports TensorFlow once, and forks for each program.

That saves seconds for a program whose first line would be that import anyway. It will not do for
one that is patched first. This file is also what that Python runs.
"""

import atexit
import json
import os
import signal
import subprocess
import sys
import tempfile
import types

STREAMS = {1: "stdout", 2: "stderr"}
# This is below pytest's own limit, so that a program which hangs does not hold up the next.
MAX_SECONDS = 240


class Preloaded:
    def __init__(self, executable, variables):
        self._server = subprocess.Popen(
            [str(executable), __file__],
            env={**os.environ, "PYTHONIOENCODING": "utf-8", **variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        atexit.register(self._server.communicate, timeout=60)

    def run(self, argv, cwd):
        """Run a script with its arguments, and return the finished process."""
        with tempfile.TemporaryDirectory() as outputs:
            request = {"argv": list(map(str, argv)), "cwd": str(cwd), "outputs": outputs}
            print(json.dumps(request), file=self._server.stdin, flush=True)
            status = self._server.stdout.readline()
            assert status, "TensorFlow has not started; its error is in the captured output"
            texts = [_read(os.path.join(outputs, name)) for name in STREAMS.values()]
        return subprocess.CompletedProcess(argv, int(status), *texts)


def _read(path):
    with open(path, encoding="utf-8") as file:
        return file.read()


def _become_program(argv, cwd, outputs):
    signal.alarm(MAX_SECONDS)
    os.chdir(cwd)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for number, name in STREAMS.items():
        os.dup2(os.open(os.path.join(outputs, name), os.O_WRONLY | os.O_CREAT), number)
    sys.argv[:] = argv
    sys.path.insert(0, os.path.dirname(argv[0]))
    # runpy would drop the program's globals before the exit handlers have run.
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__ = argv[0]
    exec(compile(_read(argv[0]), argv[0], "exec"), vars(main))


def _serve():
    del sys.path[0]  # The folders of tests/ must not hide TensorFlow's dependencies.
    import tensorflow  # noqa: F401

    for line in sys.stdin:
        if os.fork() == 0:
            return _become_program(**json.loads(line))
        _, status = os.wait()
        print(
            -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status), flush=True
        )
    return None


if __name__ == "__main__":
    _serve()
