"""Running real processes, and catching our warnings."""

import contextlib
import functools
import json
import os
import struct
import subprocess
import sys
import textwrap
import warnings

import cell
import pytest
from preloaded import Preloaded

from tfcompat_summary import SummaryWarning

needs = pytest.mark.needs

KILLED = -9 if os.name == "posix" else 9  # the exit status after os.kill(pid, 9)


def python(*arguments, cwd, env=None, status=0, stdin="", timeout=240):
    """Run this Python, check its exit status, and return the finished process."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=str(cwd),
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
        input=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        timeout=timeout,
    )
    return _with_status(done, status)


def after_tensorflow(path, *arguments, cwd, status=0):
    """As `python`, for a script that may begin with the cell's TensorFlow imported."""
    if not {"tensorflow", "posix"} <= cell.FEATURES:
        return python(path, *arguments, cwd=cwd, status=status)
    return _with_status(_preloaded().run([path, *arguments], cwd), status)


@functools.lru_cache(maxsize=None)
def _preloaded():
    return Preloaded(sys.executable, {})


def _with_status(done, status):
    assert done.returncode == status, done.stdout[-3000:] + done.stderr[-6000:]
    return done


def script(code, *arguments, cwd, start=python, **options):
    """Run `code` from a file, as spawned children need one."""
    path = cwd / "script.py"
    path.write_text(textwrap.dedent(code), encoding="utf-8")
    return start(path, *arguments, cwd=cwd, **options)


def example(name):
    """The path of a file in examples/."""
    return os.path.join(os.path.dirname(os.path.dirname(__file__)), "examples", name)


def notebook(*sources, language="python"):
    """The text of a notebook with a title and these cells, as another machine has run it."""
    output = {"output_type": "stream", "name": "stdout", "text": "from its author"}
    code = {"cell_type": "code", "metadata": {}, "execution_count": 1, "outputs": [output]}
    cells = [{"cell_type": "markdown", "metadata": {}, "source": "# tf.Session()"}]
    cells += [{**code, "source": text.splitlines(True)} for text in sources]
    metadata = {"kernelspec": {"name": "conda-tf", "display_name": "tf", "language": language}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": cells})


def commit(folder, files, day):
    """Write these files into a repository, which is made if need be, and commit them that day."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))
    git = ["git", "-C", str(folder), "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm.", f"--date={day}T12:00:00Z"]):
        subprocess.check_call([*git, "-c", "commit.gpgsign=false", *words])


def command(*arguments, **options):
    return python("-m", "tfcompat_summary", *arguments, **options)


@contextlib.contextmanager
def our_warnings():
    """Yields a list, which afterwards holds the text of each SummaryWarning."""
    texts = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield texts
    texts += [str(each.message) for each in caught if each.category is SummaryWarning]


@contextlib.contextmanager
def one_warning(*parts):
    with our_warnings() as texts:
        yield
    assert len(texts) == 1, texts
    for part in parts:
        assert part in texts[0]


def warning_lines(process):
    return [line for line in process.stderr.splitlines() if "SummaryWarning" in line]


def float32(number):
    return struct.unpack("f", struct.pack("f", number))[0]


def contents(folder):
    """The bytes of each file below a folder, by its relative path."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
