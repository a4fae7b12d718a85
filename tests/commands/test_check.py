import json
import sys

import pytest
from helpers import needs

from tfcompat_summary.legacy.detect.check import check

pytestmark = needs("no-tensorflow")

PROGRAM = """\
import numpy as np
import tensorflow as tensors
from tensorflow.contrib import slim as s
open("ran", "w")
log = tensors.logging
log.info(np.float(1), tensors.constant(1), tensors.summary.scalar("x", 1))
tensors.Session()
s.conv2d
if tensors.__version__ < "2":
    tensors.contrib.ffmpeg
"""


def test_each_use_has_its_line_and_verdict(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tf_slim", None)  # The `all` extra installs it.
    (tmp_path / "train.py").write_text(PROGRAM)
    lines = [" ".join(line.split()) for line in cli("check", "train.py").out.splitlines()]
    assert lines == [
        "train.py:3 tf.contrib.slim needs tf-keras and tf_slim, in graph mode",
        "train.py:5 tf.logging restored",
        "train.py:6 tf.logging.info restored",
        "train.py:6 np.float restored",
        "train.py:7 tf.Session restored, in graph mode",
        "train.py:8 tf.contrib.slim.conv2d needs tf-keras and tf_slim, in graph mode",
        "train.py:10 tf.contrib.ffmpeg needs TensorFlow 1.15 (behind a version test)",
        "7 use(s) of removed names in 1 file(s).",
        "To run it:",
        "pip install tensorflow",
        "tfcompat-summary run --v1 train.py",
    ]
    assert not (tmp_path / "ran").exists()


def test_what_cannot_be_mended_and_python_2(cli, tmp_path):
    (tmp_path / "src" / ".venv").mkdir(parents=True)
    (tmp_path / "src" / ".venv" / "hidden.py").write_text(PROGRAM)
    (tmp_path / "src" / "a.py").write_text("x = 1\nprint 'hi'\n")
    (tmp_path / "src" / "b.py").write_bytes(
        b"# coding: latin-1 \xe9\r\nimport tensorflow as tf\r\n"
        b"if __name__ == '__main__':\r\n  tf.contrib.tensor_forest.x()\r\n"
    )
    out = cli("check", "src", status=1).out.replace("\\", "/")
    assert "src/a.py:2  does not parse" in out and "run --tf 1.15 " in out
    report = json.loads(cli("check", "src", "--json", status=1).out)
    (finding,) = report["findings"]
    assert (finding["line"], finding["verdict"], report["files"]) == (4, "needs TensorFlow 1.15", 2)
    assert [problem["line"] for problem in report["unparsed"]] == [2]


def test_a_script_brings_its_own_modules(cli, tmp_path):
    (tmp_path / "train.py").write_text("from ops import *\ntf.Summary")
    (tmp_path / "ops.py").write_text("import train, tensorflow as tf\nif __name__: tf.gfile")
    (tmp_path / "unrelated.py").write_text(PROGRAM)
    report = json.loads(cli("check", "train.py", "--json").out)
    assert report["commands"][-1] == "tfcompat-summary run train.py"
    assert [(use["file"], use["name"]) for use in report["findings"]] == [
        ("train.py", "tf.Summary"),
        ("ops.py", "tf.gfile"),
    ]


def test_generated_code_that_nests_deeply(cli, tmp_path):
    chain = "if x == 0:\n  pass\n" + "elif x == 1:\n  pass\n" * 300
    (tmp_path / "train.py").write_text(f"import numpy as np\n{chain}else:\n  np.float")
    assert cli("check", "train.py").out.startswith("train.py:605  np.float")


def test_a_notebook(cli, tmp_path):
    sources = [
        "%matplotlib inline\nimport tensorflow as tf\nfiles = !ls",
        "%%bash\nfor x in tf.Session; do echo; done",
        "%%time\nfor x in y:\n    !echo \\\n  more\n    tf.Session()",
    ]
    cells = [{"cell_type": "code", "source": text.splitlines(True)} for text in sources]
    cells.insert(0, {"cell_type": "markdown", "source": "tf.Session()"})
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells}))
    out = cli("check", "a.ipynb").out
    assert out.startswith("a.ipynb:cell 4:5  tf.Session") and "patch(v1=True)" in out
    (tmp_path / "a.ipynb").write_text("[]")
    assert "not a notebook" in cli("check", "a.ipynb", status=1).out


def test_a_modern_program_and_a_wrong_path(cli, tmp_path):
    assert "holds no .py file" in cli("check", ".", status=2).err
    assert "does not exist" in cli("check", "typo.py", status=2).err
    (tmp_path / "a.py").write_text("import tensorflow as tf\ntf.summary.scalar('x', tf.nn.relu(1))")
    assert cli("check", ".").out == "0 use(s) of removed names in 1 file(s).\n"


@pytest.mark.parametrize(
    "name, can_run",
    [
        ("crf.crf_log_likelihood", True),
        ("crf.crf_decode", True),
        ("distributions.Normal", True),
        ("layers.xavier_initializer", True),
        ("layers.embed_sequence", True),
        ("resampler.resampler", False),
    ],
)
def test_contrib_runs_here_unless_it_is_compiled(tmp_path, name, can_run):
    (tmp_path / "train.py").write_text(f"from tensorflow import contrib\ncontrib.{name}")
    assert check(str(tmp_path / "train.py")).can_run_here == can_run


def test_what_the_originals_serve_can_run(cli, tmp_path):
    code = "import tensorflow as tf\ntf.estimator.Estimator\ntf.contrib.seq2seq.BasicDecoder"
    (tmp_path / "train.py").write_text(code)
    report = json.loads(cli("check", "train.py", "--json").out)
    assert [use["packages"] for use in report["findings"]] == [
        ["tensorflow-estimator", "tf-keras"],
        ["the original contrib"],
    ]
    (tmp_path / "a.ipynb").write_text(
        json.dumps({"cells": [{"cell_type": "code", "source": code}]})
    )
    assert "tfcompat-summary fetch a.ipynb" in cli("check", "a.ipynb").out
