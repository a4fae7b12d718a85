"""After `check --fix`, plain Python, pytest and Jupyter train an old program."""

import json

import pytest
from helpers import needs, notebook, python

pytestmark = needs("tf2", "ipykernel")

MODEL = """\
import numpy as np
import tensorflow as tf

def train(steps):
    weight = tf.get_variable("weight", initializer=[1.0])
    step = tf.train.GradientDescentOptimizer(0.25).minimize(tf.square(weight))
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        for _ in xrange(steps):
            session.run(step)
        assert np.array([[1], [2, 3]]).shape == (2,)
        return session.run(weight)
"""
USE = "float(model.train(len(xrange(3))))"


def test_a_script_a_test_and_a_notebook(cli, write, tmp_path):
    write(
        {
            "model.py": MODEL,
            "train.py": f"import model\nprint({USE})",
            "test_model.py": f"import model\ndef test_it():\n    assert {USE} == 0.125",
            "train.ipynb": notebook("%tensorflow_version 1.x", "import model", f"print({USE})"),
        }
    )
    cli("check", "--fix", ".")
    assert (tmp_path / "model.py").read_text() == MODEL

    assert float(python("train.py", cwd=tmp_path).stdout) == pytest.approx(0.125)
    assert "1 passed" in python("-m", "pytest", cwd=tmp_path).stdout
    folders = dict.fromkeys(["JUPYTER_DATA_DIR", "IPYTHONDIR"], str(tmp_path / ".jupyter"))
    execute = "from nbclient.cli import main; main()"
    python(
        "-c",
        execute,
        "--inplace",
        "--kernel_name=python3",
        "train.ipynb",
        cwd=tmp_path,
        env=folders,
    )
    cells = json.loads((tmp_path / "train.ipynb").read_text())["cells"]
    assert cells[-1]["outputs"][-1]["text"] == ["0.125\n"]
