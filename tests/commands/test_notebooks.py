"""`run x.ipynb` and `run --register-kernel`, with real kernels."""

import functools
import json
import os
import signal
import subprocess
import sys
import zipfile

import judge
import pytest
from helpers import command, needs, notebook

pytestmark = needs("ipykernel")


@pytest.fixture(autouse=True)
def jupyter_folders(tmp_path, monkeypatch):
    for name in ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))


def outputs(path):
    """For each code cell, what it printed and the name of its error. nbformat must accept it."""
    import nbformat

    saved = nbformat.read(str(path), 4)
    nbformat.validate(saved)
    cells = [cell for cell in saved.cells if cell.cell_type == "code"]
    return ["".join(o.get("text", o.get("ename", "")) for o in cell.outputs) for cell in cells]


def write_wheel(folder, name, requires=""):
    info = f"{name}-1.0.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n{requires}"
    with zipfile.ZipFile(str(folder / f"{name}-1.0-py3-none-any.whl"), "w") as wheel:
        wheel.writestr(f"{name}.py", "")
        wheel.writestr(f"{info}/METADATA", metadata)
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", "")


@needs("tf2")
def test_a_colab_notebook_trains_in_graph_mode_and_stops_at_its_mistake(tmp_path):
    folder = tmp_path / "my work"
    folder.mkdir()
    write_wheel(folder, "added")
    write_wheel(folder, "greedy", "Requires-Dist: numpy==1.0\n")
    (folder / "helper.py").write_text("RATE = 0.25")
    cells = [
        "%tensorflow_version 1.x",
        "!pip uninstall -y tensorflow\n"
        "!pip install -q --no-index -f . -t . tensorflow-gpu==1.15 added > log.txt\n"
        "%pip install -q --no-index -f . --dry-run greedy",
        "import sys, added, helper, tensorflow as tf\nassert sys.argv[1:-1] == ['-f']",
        "x = tf.Variable(2.0)\nloss = tf.summary.scalar('loss', x * x)\n"
        "step = tf.train.GradientDescentOptimizer(helper.RATE).minimize(x * x)",
        "with tf.Session() as session, tf.summary.FileWriter('run') as writer:\n"
        "    session.run(tf.global_variables_initializer())\n"
        "    for number in range(3):\n"
        "        writer.add_summary(session.run(loss), number)\n"
        "        session.run(step)",
        "print('über', end=' ')\n1 / 0",
        "print('never')",
    ]
    (folder / "a.ipynb").write_text(notebook(*cells))
    done = command("run", "my work/a.ipynb", cwd=tmp_path, status=1)

    assert judge.scalars(folder / "run") == {"loss": [(0, 4), (1, 1), (2, 0.25)]}
    assert (folder / "a.ipynb").read_text() == notebook(*cells)
    magic, pip, *_, failed, later = outputs(folder / "a.out.ipynb")
    assert "in graph mode" in magic and "conflicting dependencies" in pip
    assert (failed, later) == ("über ZeroDivisionError", "") and "über" in done.stdout
    saved = json.loads((folder / "a.out.ipynb").read_text("utf-8"))
    assert ["".join(cell["source"]) for cell in saved["cells"][1:]] == cells
    assert "graph mode and Keras 2 are on, because" in done.stderr
    assert "stays, though the notebook asks for tensorflow-gpu==1.15" in done.stderr
    last = "cell 7 has failed with ZeroDivisionError; the outputs so far are in my work/a.out.ipynb"
    assert done.stderr.endswith(last + "\n")


@pytest.mark.parametrize(
    "number, kept", [(signal.SIGINT, "soKeyboardInterrupt"), (signal.SIGTERM, "so")]
)
def test_a_signal_keeps_the_outputs_of_a_notebook_in_format_3(tmp_path, number, kept):
    sources = ["print('so', end='', flush=True)\nimport time\ntime.sleep(100)", "print('never')"]
    cells = [
        {"cell_type": "code", "input": x, "language": "python", "outputs": []} for x in sources
    ]
    old = {"metadata": {"name": ""}, "nbformat": 3, "worksheets": [{"cells": cells}]}
    (tmp_path / "a.ipynb").write_text(json.dumps(old), "utf-8-sig")
    words = [sys.executable, "-m", "tfcompat_summary", "run", "--output", "b.ipynb", "a.ipynb"]
    # A suite that was started in the background ignores SIGINT, and so would its child.
    heed = functools.partial(signal.signal, number, signal.SIG_DFL)
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, preexec_fn=heed) as process:
        assert process.stdout.read(2) == b"so"
        process.send_signal(number)
        assert process.wait(60) == 128 + number
    assert outputs(tmp_path / "b.ipynb") == [kept, ""]


@pytest.mark.parametrize(
    "code, status, cause",
    [("sys.exit()", 0, "cell 3 has called sys.exit"), ("os._exit(0)", 1, "has died in cell 3")],
)
def test_a_cell_that_exits_ends_the_run(cli, tmp_path, code, status, cause):
    progress = "import os, sys\nprint('0%', end='', flush=True)\nprint('\\r1')"
    (tmp_path / "a.ipynb").write_text(notebook(progress, code, "print(2)"))
    assert cause in cli("run", "a.ipynb", status=status).err
    assert outputs(tmp_path / "a.out.ipynb")[::2] == ["1\n", ""]


def test_a_registered_kernel_has_its_options(cli, tmp_path):
    from jupyter_client.manager import run_kernel

    assert "is in" in cli("run", "--register-kernel", "Old").err
    said = cli("run", "--replace-logger", "--register-kernel", "Old").err
    assert str(tmp_path / "jupyter_data_dir" / "kernels" / "old") in said
    with run_kernel(kernel_name="old") as client:
        code = "from baselines import logger\n%tensorflow_version 2.x"
        reply = client.execute_interactive(code, user_expressions={"a": "logger.__name__"})
    assert reply["content"]["user_expressions"]["a"]["data"] == {
        "text/plain": "'tfcompat_summary.logger'"
    }


@pytest.mark.parametrize(
    "words, cause",
    [
        ("absent.ipynb", "there is no notebook absent.ipynb"),
        ("a.ipynb --v1", "options go before a.ipynb"),
        ("--output link.ipynb a.ipynb", "link.ipynb is the notebook itself"),
        ("--output . a.ipynb", "is a folder"),
        ("--output b.ipynb -m this", "only for running a notebook"),
        ("--with gym a.ipynb", "--tf"),
        ("empty.ipynb", "empty.ipynb is not a notebook"),
        ("list.ipynb", "list.ipynb is not a notebook"),
        ("r.ipynb", "r.ipynb is a notebook for R"),
        ("--register-kernel python3", "there is a kernel python3"),
        ("--register-kernel ../a", "no name for a kernel"),
        ("--tf auto --register-kernel a", "needs the notebook or script"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(cli, tmp_path, words, cause):
    files = {"a": notebook("1"), "empty": "", "list": "[]", "r": notebook("1", language="R")}
    for name, text in files.items():
        (tmp_path / f"{name}.ipynb").write_text(text)
    os.symlink("a.ipynb", "link.ipynb")
    assert cause in cli("run", *words.split(), status=2).err
    assert len(list(tmp_path.glob("*.ipynb"))) == 5 and not list(tmp_path.rglob("kernel.json"))
