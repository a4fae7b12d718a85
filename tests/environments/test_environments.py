"""`run --tf`, `matrix --run` and `environments`, with real Pythons and real TensorFlows.

They use 1.15 and 2.2, which are small and share a Python and most of their downloads.
"""

import functools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap

import judge
import pytest
from helpers import command, commit, example, needs

pytestmark = [needs("environments"), pytest.mark.usefixtures("cache")]

OURS = [sys.executable, "-m", "tfcompat_summary"]
# Today's Keras lacks `lr`, today's PyYAML needs a loader, and TensorFlow 2 has no contrib.
REPOSITORY = {
    "settings.yml": "{rate: 0.05, epochs: 8}",
    "model.py": """
        import keras, tensorflow as tf

        def build(rate):
            line = keras.layers.Dense(1, input_dim=1, use_bias=False, kernel_initializer="zeros")
            model = keras.models.Sequential(tf.contrib.framework.nest.flatten([line]))
            model.compile(keras.optimizers.SGD(lr=rate), "mse")
            return model
    """,
    "train.py": """
        import keras, numpy as np, yaml
        from model import build

        settings = yaml.load(open("settings.yml"))
        x = np.array([1, 2], np.float)
        board = keras.callbacks.TensorBoard("logs", write_graph=False)
        build(settings["rate"]).fit(x, 3 * x, epochs=settings["epochs"], callbacks=[board])
    """,
}


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(textwrap.dedent(text))


def run(*words, **options):
    return command("run", "--tf", "1.15", *words, cwd=".", **options)


def start(*words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*OURS, *words], universal_newlines=True, **pipes)


def made(cache):
    return [path.name for path in cache.glob("py*-tf*/*")]


@pytest.mark.timeout(900)  # It downloads a Python too.
def test_on_a_bare_machine_a_dated_repository_draws_its_curve(tmp_path, cache):
    project, tools = tmp_path / "project", tmp_path / "tools"
    commit(project, REPOSITORY, "2020-03-01")
    commit(project, {"README.md": "No longer maintained."}, "2025-01-01")
    tools.mkdir()
    (tools / "git").symlink_to(shutil.which("git"))
    bare = dict.fromkeys(["PATH", "PYENV_ROOT", "MAMBA_EXE", "CONDA_EXE"], str(tools))
    auto = functools.partial(command, "run", "--tf", "auto", cwd=project, timeout=800)

    error = auto("train.py", env={**bare, "UV_OFFLINE": "1"}, status=2).stderr
    assert "Python 3.7 is missing, and fetching it has failed" in error and made(cache) == []

    notes = auto("train.py", env=bare).stderr
    assert "TensorFlow 1.15.5, because its code was last changed on 2020-03-01" in notes
    assert "fetching Python 3.7" in notes
    # The loss is 2.5 (w - 3)², so each step takes a quarter off the weight's distance from 3.
    expected = [2.5 * (3 * 0.75**step) ** 2 for step in range(8)]
    losses = [loss for _, loss in judge.scalars(project / "logs")["loss"]]
    assert losses == pytest.approx(expected, rel=1e-5)

    printed = auto("--print-requirements", "train.py", env={**bare, "UV_OFFLINE": "1"}).stdout
    assert {"keras==2.2.4", "numpy==1.18.0", "pyyaml==5.2"} <= set(printed.splitlines())


def test_the_process_is_the_programs(tmp_path, cache):
    program = """
        import json, os, subprocess, sys, time
        child = subprocess.check_output(["python", "-V"]).decode()
        patched = "tfcompat_summary.legacy" in sys.modules
        print(json.dumps([sys.argv[1:], input(), child[:10], patched]))
        print(os.getpid(), flush=True)
        sys.exit(7) if sys.argv[1:] else time.sleep(60)
    """
    write(tmp_path / "program.py", program)
    arguments = ["a b", "--tf", "2", "-r", "--", ""]
    process = run("program.py", *arguments, stdin="typed", status=7)
    assert json.loads(process.stdout.splitlines()[0]) == [arguments, "typed", "Python 3.7", True]

    write(tmp_path / "program.py", program.replace("input()", "None"))
    with start("run", "--tf", "1.15", "-m", "program") as second:
        second.stdout.readline()
        assert int(second.stdout.readline()) == second.pid
        second.terminate()
        assert (second.wait(), second.stderr.read()) == (-signal.SIGTERM, "")

    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    assert "add its package with --with" in run("--", "pytest", env={"PATH": path}, status=2).stderr
    assert len(made(cache)) == 1


def test_on_tensorflow_2_the_environment_decides_about_graph_mode(tmp_path):
    program = """
        import os, sys
        print(sys.version_info[:2], os.environ["TFCOMPAT_SUMMARY_PATCH"], flush=True)
        os._exit(0)  # `run` has read the rest, and importing TensorFlow takes long.
        import tensorflow as tf
        tf.Session()
    """
    write(tmp_path / "old.py", program)
    process = command("run", "--tf", "2.2", "--replace-logger", "old.py", cwd=".")
    assert process.stdout == "(3, 7) replace_logger v1\n"


def test_the_programs_needs_come_under_the_pins(tmp_path):
    # Like baselines', this setup.py works only where TensorFlow is installed.
    setup = """
        import importlib.util, setuptools
        assert importlib.util.find_spec("tensorflow")
        setuptools.setup(name="old", py_modules=["old"], install_requires=["tfcompat_summary>99"])
    """
    write(tmp_path / "lib" / "setup.py", setup)
    write(tmp_path / "lib" / "old.py", "")
    write(tmp_path / "requirements.txt", "tensorflow-gpu==1.12  # as it was\n-r more.txt\n")
    write(tmp_path / "more.txt", "scipy\ntfcompat-summary[media]\n")
    options = ["--with", "./lib", "-r", "requirements.txt", "--"]
    process = run(*options, "pip", "list", "--format=json")
    installed = {entry["name"].lower(): entry["version"] for entry in json.loads(process.stdout)}
    assert {"old", "scipy", "pillow"} <= set(installed) and "tensorflow-gpu" not in installed
    assert (installed["tensorflow"], installed["numpy"]) == ("1.15.5", "1.18.0")
    assert "1.15.5 takes the place of tensorflow-gpu==1.12\n" in process.stderr

    write(tmp_path / "lib" / "old.py", "print('edited')")
    process = run(*options, "python", "-m", "old")
    (warning,) = process.stderr.splitlines()
    assert process.stdout == "edited\n" and "this is the build for the CPU" in warning
    write(tmp_path / "more.txt", "numpy>=1.20\n")
    assert "conflicts" in run(*options, "python", status=2).stderr
    assert run("--with", "tensorflow>=1.14", "--", "true").stdout == ""


@pytest.mark.parametrize(
    "package, cause",
    [
        ("numpy>=1.20", "tensorflow==1.15.5, protobuf<3.21, numpy<1.19); see above. They all fit"),
        ("tensorflow==2.4", "tensorflow==2.4 conflicts with its TensorFlow 1.15.5"),
        ("./fills", "the disk is full"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_nothing(tmp_path, cache, package, cause):
    write(tmp_path / "fills" / "setup.py", "open('/dev/full', 'wb', 0).write(b'x')")
    last_line = run("--with", package, "--", "true", status=2).stderr.splitlines()[-1]
    assert last_line.startswith("tfcompat-summary: error: cannot make py37-tf1.15: ")
    assert cause in last_line and made(cache) == []


@pytest.mark.parametrize("action", [["run"], ["matrix", "--run"]])
def test_termination_leaves_nothing(tmp_path, cache, action):
    fifo = tmp_path / "building"
    os.mkfifo(str(fifo))
    write(tmp_path / "slow" / "setup.py", f"open({str(fifo)!r}).read()")
    words = [*action, "--tf", "1.15", "--with", "./slow", "--", "true"]
    # Opening the pipe returns once the build has begun, and holds that up.
    with start(*words) as process, open(str(fifo), "w"):
        assert len(made(cache)) == 1
        process.terminate()
        assert process.wait(60) == 128 + signal.SIGTERM
    assert made(cache) == []


def test_two_starts_share_one_environment_which_can_be_listed_and_removed(cache):
    words = ["run", "--tf", "1.15", "--with", "six", "--", "printenv", "VIRTUAL_ENV"]
    (one, said), (other, also_said) = [p.communicate() for p in [start(*words), start(*words)]]
    assert one == other and (said + also_said).count("making an environment") == 1
    _, row = command("environments", cwd=".").stdout.splitlines()
    assert re.split(r"  +", row)[::3] == ["py37-tf1.15", "six, as of 2020-01-01"]
    assert one.strip() in row

    os.remove(os.path.join(one.strip(), "tfcompat-summary.txt"))  # As after a SIGKILL.
    assert "No environments" in command("environments", cwd=".").stdout
    assert "making an environment" in command(*words, cwd=".").stderr

    assert "Nothing to remove" in command("environments", "--remove", "2", cwd=".").stdout
    assert "Removed py37-tf1.15" in command("environments", "--remove", "all", cwd=".").stdout
    assert made(cache) == []


def test_the_example_library_passes_its_matrix(tmp_path, cache):
    folder, logs = tmp_path / "library", tmp_path / "logs"
    shutil.copytree(example("tested_library"), str(folder))
    matrix = ["matrix", "--run", "--logs", logs]
    table = command(*matrix, "--tf", "1.15,2.2", "--jobs", 2, "--", "pytest", cwd=folder).stdout
    assert [line.split()[:2] for line in table.splitlines()[1:]] == [
        ["py37-tf1.15", "passed"],
        ["py37-tf2.2", "passed"],
        ["2", "passed,"],
    ]
    assert "5 passed, 1 skipped" in (logs / "py37-tf1.15.log").read_text()
    assert "6 passed" in (logs / "py37-tf2.2.log").read_text()
    assert not list(cache.glob("py37-tf2.2/*/lib/*/site-packages/tensorflow-*-info"))

    # The next run has the edited project, and a failure in one cell does not stop the others.
    write(folder / "line_fit.py", "import sys; print('edited'); sys.exit('tf2' in sys.prefix)")
    options = ["--tf", "1.15,2.2", "--discard", "--", "python", "-I", "-m", "line_fit"]
    process = command(*matrix, *options, cwd=folder, status=1)
    _, old, new, total = process.stdout.splitlines()
    assert "passed" in old and "FAILED (status 1)" in new and total == "1 passed, 1 failed"
    assert new.endswith(str(logs / "py37-tf2.2.log")) and "  edited\n" in process.stderr
    assert "making" not in (logs / "py37-tf1.15.log").read_text() and made(cache) == []
