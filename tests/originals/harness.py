"""Runs a whole program on a live reference and under `run`, and compares the values.

    from originals.harness import assert_same, on_reference, under_run

    @needs("references")
    def test_attention(tmp_path):
        expected = on_reference("attention", tf="1.15")
        found = under_run("attention", tmp_path, expected.folder)
        assert_same(found, expected, rtol=1e-5)

A program is a file in programs/, or any path. It writes into its working folder, and may print
lines of `RESULT ` and a JSON object, which are merged. To load what the reference saved, it takes
the folder as an argument. seeded/ gives both sides the same random numbers, except those of
tf.keras's initializers on TensorFlow 2: such a program sets its weights from numpy.

The references are the cells py37-tf1.15 and py37-tf2.2, which scripts/check.py makes beforehand.
What a program did there is kept in .tox/.references, for all cells, until a file beside it changes.
REFERENCE_CELLS may name another folder with those cells, and ORIGINALS_CACHE another cache.
"""

import contextlib
import functools
import hashlib
import json
import os
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from helpers import command
from originals import values
from preloaded import Preloaded

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
OUTCOMES = ROOT / ".tox" / ".references"
CACHE = os.environ.get("ORIGINALS_CACHE", str(ROOT / ".tox" / ".cache"))
REPEATABLE = {
    "PYTHONPATH": str(HERE / "seeded"),
    "PYTHONHASHSEED": "0",
    "TF2_BEHAVIOR": "0",  # Importing TensorFlow 2 sets it to 1, which would make 1.15 eager.
    "TF_ENABLE_ONEDNN_OPTS": "0",
    "TF_NUM_INTEROP_THREADS": "1",
    "TF_NUM_INTRAOP_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}


class Outcome(NamedTuple):
    folder: Path
    stdout: str
    stderr: str

    @property
    def result(self):
        objects = map(json.loads, re.findall(r"(?m)^RESULT (.*)", self.stdout))
        return {key: value for each in objects for key, value in each.items()}

    @property
    def notes(self):
        return re.findall(r"(?m)^tfcompat-summary: note: (.*)", self.stderr)


def on_reference(program, *arguments, tf="1.15", prepare=None):
    """Run a program unpatched, on TensorFlow 1.15 with Keras 2.2.4, or on 2.2.

    `prepare(folder)` may put input files into its working folder. Other tests and cells share
    that folder, so change nothing in it afterwards.
    """
    argv = [str(_path_of(program)), *map(str, arguments)]
    home = OUTCOMES / f"{Path(argv[0]).stem}-tf{tf}-{_digest(argv)}"
    with _locked(tf):
        if not (home / "finished").exists():
            shutil.rmtree(home, ignore_errors=True)
            (home / "work").mkdir(parents=True)
            if prepare:
                prepare(home / "work")
            done = _reference(tf).run(argv, home / "work")
            assert done.returncode == 0, f"On TensorFlow {tf}: {done.stderr[-6000:]}"
            (home / "stdout.txt").write_text(done.stdout, "utf-8")
            (home / "stderr.txt").write_text(done.stderr, "utf-8")
            (home / "finished").touch()
    return _outcome(home)


def under_run(program, folder, *arguments, flags=(), env=None, originals=True):
    """Run a program patched, on this cell's TensorFlow. Without `originals`, it has none."""
    variables = {**REPEATABLE, **(with_originals() if originals else {}), **(env or {})}
    process = command("run", *flags, _path_of(program), *arguments, cwd=folder, env=variables)
    return Outcome(folder, process.stdout, process.stderr)


def assert_same(found, expected, *, rtol, atol=1e-7, ignore=()):
    """Hold the printed result, and every run's tags, steps and values, to the reference's.

    `ignore` has regular expressions for the names, as "run/tag", that are left out.
    """
    ours, theirs = _values(found, ignore), _values(expected, ignore)
    assert any(theirs.values()), "The reference has neither logged nor printed a value."
    lines = list(values.differences(ours, theirs, rtol, atol))
    assert not lines, "\n".join([f"{len(lines)} value(s) differ:", *lines[:30]])


@functools.lru_cache(maxsize=None)
def with_originals():
    """The variables that give a process the originals. Other tests have none, and fetch none."""
    variables = {"TFCOMPAT_SUMMARY_CACHE": CACHE}
    command("fetch", cwd=HERE, env=variables, timeout=600)
    return variables


def _values(outcome, ignore):
    logged = {
        name: points
        for name, points in values.logged(outcome.folder).items()
        if not any(re.search(pattern, name) for pattern in ignore)
    }
    return {"result": outcome.result, "logged": logged}


def _path_of(program):
    return Path(program) if os.path.isabs(program) else HERE / "programs" / f"{program}.py"


def _digest(argv):
    files = [*Path(argv[0]).parent.rglob("*.py"), *HERE.glob("seeded/*.py"), ROOT / "tox.ini"]
    parts = [argv, REPEATABLE, *(path.read_bytes() for path in sorted(files))]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _outcome(home):
    texts = [(home / name).read_text("utf-8") for name in ("stdout.txt", "stderr.txt")]
    return Outcome(home / "work", *texts)


@contextlib.contextmanager
def _locked(tf):
    import fcntl

    OUTCOMES.mkdir(parents=True, exist_ok=True)
    with open(OUTCOMES / f"tf{tf}.lock", "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@functools.lru_cache(maxsize=None)
def _reference(tf):
    cells = os.environ.get("REFERENCE_CELLS", ROOT / ".tox")
    return Preloaded(Path(cells, f"py37-tf{tf}", "bin", "python"), REPEATABLE)
