"""The real TensorBoard, on loopback."""

import contextlib
import json
import re
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.parse
import urllib.request

LOADERS = ["rust", "python"]


class Board:
    def __init__(self, url):
        self.url = url
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def raw(self, route, **query):
        url = f"{self.url}data/{route}?{urllib.parse.urlencode(query)}"
        with self._opener.open(url, timeout=30) as response:
            return response.read()

    def get(self, route, **query):
        return json.loads(self.raw(route, **query).decode())

    def steps(self, run, tag):
        return [step for _, step, _ in self.get("plugin/scalars/scalars", run=run, tag=tag)]


def eventually(ask, expected=None):
    """Wait for `ask()` to give `expected`, or anything true: TensorBoard loads in its own time."""
    deadline = time.time() + 120
    while True:
        try:
            answer = ask()
        except (urllib.error.URLError, ConnectionError, KeyError) as error:
            answer, done = error, False
        else:
            done = bool(answer) if expected is None else answer == expected
        if done:
            return answer
        assert time.time() < deadline, f"{answer!r} is not {expected!r}"
        time.sleep(0.2)


@contextlib.contextmanager
def serving(folder, loader, *flags):
    command = [sys.executable, "-m", "tensorboard.main", "--logdir", str(folder)]
    command += ["--host", "127.0.0.1", "--port", "0", "--reload_interval", "1"]
    command += ["--load_fast", "true" if loader == "rust" else "false", *flags]
    with tempfile.NamedTemporaryFile("r") as log, open(log.name, "w") as out:
        server = subprocess.Popen(command, stdout=out, stderr=out)
        try:
            url = eventually(lambda: log.seek(0) or re.search(r"http://127\S+/", log.read()))
            yield Board(url.group())
        finally:
            server.terminate()
            server.wait()
