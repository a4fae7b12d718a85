"""The job that `matrix` prints for CI, and a notebook, each in a real environment."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap

import judge
import pytest
from helpers import command, commit, example, needs, notebook

pytestmark = [needs("environments"), pytest.mark.usefixtures("cache")]


def test_the_workflows_steps_build_the_project_for_python_3_6(tmp_path):
    folder = tmp_path / "library"
    shutil.copytree(example("tested_library"), str(folder))
    (folder / "more.txt").write_text("colorama\n")
    code = (
        "import colorama, importlib.util, sys, toolz\n"
        "print(sys.version[:3], importlib.util.find_spec('line_fit').origin)"
    )
    job = ["--with", "toolz<1", "-r", "more.txt", "--", "python", "-I", "-c", code]
    workflow = command("matrix", "--format", "github", "--tf", "1.4", *job, cwd=folder).stdout
    (release,) = json.loads(re.search(r"tensorflow: (\[.*\])", workflow).group(1))
    # The first step installs this package, as tox has done.
    _, *steps = re.findall(r"run: (?:\|\n)?(.*\n(?: {10}.*\n)*)", workflow)
    script = "".join(map(textwrap.dedent, steps)).replace("${{ matrix.tensorflow }}", release)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    variables = {**os.environ, "PATH": path}
    log = subprocess.check_output(["bash", "-ec", script], cwd=str(folder), env=variables).decode()
    assert "1 passed, 0 failed" in log and re.search(r"(?m)^3\.6 .*site-packages/line_fit.py$", log)


def test_a_notebook_runs_on_the_tensorflow_and_the_kernel_of_its_day(tmp_path):
    cells = [
        "import os, tensorflow as tf\nprint(tf.__version__)\n"
        "assert os.environ['MPLBACKEND'] != OUTER",
        "with tf.Session() as session:\n"
        "    writer = tf.summary.FileWriter('run')\n"
        "    writer.add_summary(session.run(tf.summary.scalar('loss', 0.5)), 3)\n"
        "    writer.close()",
    ]
    outer = "module://matplotlib_inline.backend_inline"  # A notebook's `!` line passes this on.
    commit(tmp_path / "old", {"a.ipynb": notebook(f"OUTER = {outer!r}", *cells)}, "2020-03-01")
    variables = {"MPLBACKEND": outer, "IPYTHONDIR": str(tmp_path / "ipython")}
    done = command("run", "--tf", "auto", "old/a.ipynb", cwd=".", env=variables)
    assert done.stdout.startswith("1.15.5\n") and not re.search(
        "IPKernelApp|Traceback", done.stderr
    )
    assert judge.scalars(tmp_path / "old" / "run") == {"loss": [(3, 0.5)]}
    saved = json.loads((tmp_path / "old" / "a.out.ipynb").read_text())
    assert ["1.15.5\n"] in [output["text"] for output in saved["cells"][2]["outputs"]]
