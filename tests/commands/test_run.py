"""`run` changes nothing about a process but the patch. tests/legacy has what the patch does."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import textwrap

import judge
import pytest
from helpers import command, needs, python

pytestmark = needs("no-tensorflow")

DESCRIBE = """
import json, os, sys
import __main__
hidden = getattr(sys.modules.get("sitecustomize"), "MARK", None)
print(json.dumps([sys.argv, __name__, __main__.__file__, sys.path, sys.stdin.read(), hidden]))
sys.exit(7)
"""
ARGUMENTS = ["a b", "--v1", "-m", "--", "-h", "--version", ""]


def write(path, code):
    path.write_text(textwrap.dedent(code))


@pytest.mark.parametrize(
    "ours, plain",
    [
        (["program.py"], ["program.py"]),
        (["--v1", "--replace-logger", "-m", "program"], ["-m", "program"]),
        (["--", sys.executable, "program.py"], ["program.py"]),
    ],
)
def test_the_program_sees_what_it_would_see_without(tmp_path, ours, plain):
    write(tmp_path / "program.py", DESCRIBE)
    (tmp_path / "site").mkdir()
    write(tmp_path / "site" / "sitecustomize.py", "MARK = 'theirs'")
    path = os.pathsep.join(filter(None, [str(tmp_path / "site"), os.environ.get("PYTHONPATH")]))
    options = {"cwd": tmp_path, "stdin": "input", "status": 7, "env": {"PYTHONPATH": path}}
    process = command("run", *ours, *ARGUMENTS, **options)
    seen = json.loads(process.stdout)
    assert seen == json.loads(python(*plain, *ARGUMENTS, **options).stdout)
    assert (seen[0][1:], seen[-2:], process.stderr) == (ARGUMENTS, ["input", "theirs"], "")


@needs("posix")
def test_signals_reach_the_program_and_show_in_the_status(tmp_path):
    write(
        tmp_path / "program.py", "import os, time\nprint(os.getpid(), flush=True)\ntime.sleep(60)"
    )
    launch = [sys.executable, "-m", "tfcompat_summary", "run", "program.py"]
    with subprocess.Popen(launch, cwd=str(tmp_path), stdout=subprocess.PIPE) as process:
        pid = int(process.stdout.readline())
        process.terminate()
    assert (pid, process.returncode) == (process.pid, -signal.SIGTERM)


@needs("posix")
def test_a_command_does_not_inherit_pythons_deafness_to_sigpipe(tmp_path):
    command("run", "--", "sh", "-c", "kill -PIPE $$", cwd=tmp_path, status=-signal.SIGPIPE)


@needs("tensorboard")
def test_it_reaches_all_children(tmp_path):
    code = """
        import multiprocessing, subprocess, sys

        def log(tag):
            import tensorflow as tf
            from baselines import logger
            assert logger.__name__ == "tfcompat_summary.logger"
            with tf.summary.FileWriter("run") as writer:
                writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag=tag, simple_value=1)]))

        if __name__ == "__main__" and sys.argv[1:]:
            log(sys.argv[1])
        elif __name__ == "__main__":
            for method in multiprocessing.get_all_start_methods():
                child = multiprocessing.get_context(method).Process(target=log, args=[method])
                child.start()
                child.join()
            subprocess.check_call([sys.executable, __file__, "subprocess"])
            subprocess.check_call(f'"{sys.executable}" program.py shell', shell=True)
    """
    write(tmp_path / "program.py", code)
    command("run", "--replace-logger", "program.py", cwd=tmp_path)
    children = {*multiprocessing.get_all_start_methods(), "subprocess", "shell"}
    assert set(judge.scalars(tmp_path / "run")) == children


@needs("posix")
def test_it_reaches_a_python_that_lacks_this_package(tmp_path):
    python("-m", "venv", "--without-pip", "other", cwd=tmp_path)
    other = str(tmp_path / "other" / "bin" / "python")
    code = "from baselines import logger; print(logger.__name__)"
    # Leaves only the launcher's own folder on the path.
    shell = ["sh", "-c", 'PYTHONPATH="${PYTHONPATH%%:*}" "$0" -c "$1"', other, code]
    process = command("run", "--replace-logger", "--", *shell, cwd=tmp_path)
    assert process.stdout == "tfcompat_summary.logger\n"


@pytest.mark.parametrize(
    "arguments, status, words",
    [
        ([], 2, "needs a script"),
        (["-m"], 2, "needs a script"),
        (["python", "train.py"], 2, "put -- before it"),
        (["--", "no-such-command"], 127, "cannot run no-such-command"),
        pytest.param(["--", os.devnull], 126, "Permission denied", marks=needs("posix")),
    ],
)
def test_errors(tmp_path, arguments, status, words):
    (line,) = command("run", *arguments, cwd=tmp_path, status=status).stderr.splitlines()
    assert words in line


def test_a_start_does_not_import_the_writer(tmp_path):
    """That would double the time that `run` adds to each process."""
    write(tmp_path / "program.py", "import sys; print(*sys.modules)")
    modules = command("run", "--v1", "program.py", cwd=tmp_path).stdout.split()
    assert "tfcompat_summary.legacy.patching" in modules
    assert "tfcompat_summary.writer" not in modules
    assert "tfcompat_summary.legacy.detect.reading" not in modules
