"""`run` reads a notebook's cells as it reads a script. test_notebooks.py runs them."""

import json

import pytest
from helpers import needs, notebook

from tfcompat_summary.legacy.detect import needs as originals
from tfcompat_summary.legacy.detect import whole_notebook
from tfcompat_summary.venvs.auto import dating

pytestmark = needs("no-tensorflow")

TF = "import tensorflow as tf"
MODEL = TF + "\nmodel = tf.keras.Sequential()"


@pytest.mark.parametrize(
    "cells, option, reason",
    [
        ([TF, "tf.constant(1).numpy()"], None, ""),
        ([TF, "print 1", "!ls\ntf.Session()"], "v1", "a.ipynb (cell 4, line 2) uses tf.Session"),
        ([TF, "import helper"], "v1", "helper.py:2 uses tf.Session"),
        (["%tensorflow_version 1.x", MODEL], "v1", "a.ipynb asks for tensorflow==1.15.*"),
        (["try:\n  %tensorflow_version 2.x\nexcept Exception:\n  pass", MODEL], None, ""),
        (["!pip install tensorflow==2.3", MODEL], "keras_2", "a.ipynb asks for tensorflow==2.3"),
        (
            ["%pip install -q Keras==2.2.4", "import keras", "keras.Sequential()"],
            "keras_2_2",
            "a.ipynb asks for Keras==2.2.4",
        ),
    ],
)
def test_its_cells_decide(project, cells, option, reason):
    files = {"a.ipynb": notebook(*cells), "helper.py": TF + "\ntf.Session()"}
    assert project(files, words=["a.ipynb"])[:2] == (option, reason)


IN_2020, IN_2025 = [{"executionInfo": {"timestamp": ms}} for ms in (1586000000000, 1750000000000)]


@pytest.mark.parametrize(
    "stamps, python, option",
    [
        ([IN_2025, IN_2020, IN_2020], "", "keras_2"),
        ([{"ExecuteTime": {"start_time": "2020-04-04T10:00:00Z"}}], "3.7.4", "keras_2"),
        ([{"execution": {"iopub.execute_input": "2020-04-04T10:00:00Z"}}], "3.7.4", "keras_2"),
        ([IN_2025, IN_2025, IN_2020], "", None),
        ([IN_2020], "3.11.2", None),
        ([{"executionInfo": {"timestamp": "soon"}}], "", None),
    ],
)
def test_without_git_its_own_record_dates_it(project, stamps, python, option):
    document = json.loads(notebook(MODEL, "model.compile('adam')", "model.fit(x, y)"))
    document["metadata"]["language_info"] = {"version": python}
    for cell, stamp in zip(document["cells"][1:], stamps):
        cell["metadata"] = stamp
    decision = project({"a.ipynb": json.dumps(document)}, words=["a.ipynb"])
    assert decision.option == option and ("2020-04-04" in decision.reason) == bool(option)
    assert (str(dating.last_change(["a.ipynb"]).day) == "2020-04-04") == bool(option)


def test_a_kernel_decides_from_the_notebook_that_jupyter_names(project, monkeypatch):
    files = {"a.ipynb": notebook(TF, "tf.contrib.training.HParams()\ntf.Session()")}
    words = ["-m", "ipykernel_launcher", "-f", "kernel.json"]
    monkeypatch.setenv("JPY_SESSION_NAME", "a.ipynb")
    decision = project(files, words=words)
    assert decision.option == "v1" and originals.packages.CONTRIB in originals.of_program(decision)
    assert project({"train.py": TF}).option is None  # A cell's `!tfcompat-summary run train.py`.
    monkeypatch.setenv("JPY_SESSION_NAME", "Console 1")
    assert project(files, words=words).option is None


@pytest.mark.parametrize(
    "line, expected",
    [
        ("!pip install gym==0.15.7 'keras<2.3'  # old", ["gym==0.15.7", "keras<2.3"]),
        ("! pip3 -q install -U gym>=0.10 > /dev/null 2>&1", ["gym>=0.10"]),
        ("!{sys.executable} -m pip install gym \\\n  tqdm && ls", ["gym", "tqdm"]),
        ("!pip install -r requirements.txt -i mirror gym; ls -l", ["gym"]),
        ("!pip install \"gym; python_version<'4'\"", ["gym; python_version<'4'"]),
        ("pip install gym\n", ["gym"]),
        ("from tqdm import tqdm_notebook", ["ipywidgets"]),
        ("%pylab inline\n%load_ext tensorboard.notebook", ["matplotlib", "tensorboard"]),
        ('"""\npip install gym\n"""', []),
        ("!pip uninstall -y tensorflow", []),
        ("# !pip install gym", []),
        ("!pip install 'gym", []),
    ],
)
def test_what_it_installs(tmp_path, line, expected):
    (tmp_path / "a.ipynb").write_text(notebook(line))
    assert list(whole_notebook.requirements_of(str(tmp_path / "a.ipynb"))) == expected
