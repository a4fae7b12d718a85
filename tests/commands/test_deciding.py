"""What `run` concludes from source code. It goes by TensorFlow's installed version alone."""

import ast
import os

import pytest
from helpers import command, needs

pytestmark = needs("no-tensorflow")

TF = "import tensorflow as tf\n"
GRAPH = TF + "def build():\n  return tf.placeholder(tf.float32)\n"


@pytest.mark.parametrize(
    "files",
    [
        TF + "session = tf.Session()",
        "from tensorflow import placeholder as p",
        TF + "layers = tf.contrib.layers",
        TF + "def main(_):\n  tf.train.Saver()\ntf.app.run()",
        TF + "tf.reduce_sum(x, reduction_indices=1)",
        TF + "def f():\n  tf.enable_eager_execution()\n  tf.GradientTape()\nf()",
        TF + "try:\n  a\n  b\n  c\n  tf.Session()\nexcept Exception:\n  pass",
        GRAPH + "import torch\nbuild().numpy()",
        "from keras.backend.tensorflow_backend import set_session",
        {"train.py": "import model\nmodel.build()", "model.py": GRAPH},
        {"train.py": "from ops import *\ntf.Session()", "ops.py": TF},
        {
            "train.py": "from a.b import go\ngo()",
            "a/b.py": "from .c import build as go",
            "a/c.py": GRAPH,
        },
        {"train.py": "import old\nold.build()", "site-packages/old/__init__.py": GRAPH},
        GRAPH + "try:\n  build()\nexcept Exception:\n  pass",
        GRAPH + "if tf.__version__ >= '1.4':\n  build()",
        GRAPH + "if hasattr(args, 'train'):\n  build()",
        GRAPH + "globals()[args.get('job', 'build')]()",
        GRAPH + "if x == 0:\n  pass\n" + "elif x == 1:\n  pass\n" * 300 + "build()",
        GRAPH + "x = " + "1 + " * 500 + "build()",
        TF + "getattr(tf, 'Session')()",
        TF + "if exists(dir):\n  tf.Session(tf.log, tf.div)",
        TF + "def f() -> tf.Session: pass",
        "try:\n  from tensorflow.contrib import slim\nexcept ImportError:\n  raise SystemExit",
        TF + "class T(tf.test.TestCase):\n  def test_it(self): tf.Session()\ntf.test.main()",
        "import importlib\ntf = importlib.import_module('tensorflow')\ntf.Session()",
        TF + "import click\n@click.command()\ndef job():\n  tf.Session()",
        TF + "import threading\nclass A(threading.Thread):\n  def run(self): tf.Session()\nA()",
        TF + "class A(tf.keras.Model):\n  def call(self, x): tf.get_variable('v')\nA()",
        {"train.py": "import m\ngetattr(m, args.get('job', 'build'))()", "m.py": GRAPH},
        {"train.py": "import a, b\nnet = a if x else b\nnet.build()", "a.py": "", "b.py": GRAPH},
        {"train.py": "import p\np.build()", "p/__init__.py": "from .m import *", "p/m.py": GRAPH},
        {
            "train.py": "import loop, net\nloop.go(net.Net())",
            "loop.py": "def go(model):\n  model.make()",
            "net.py": TF + "class Net:\n  def make(self): tf.Session()",
        },
        {
            "train.py": TF + "from base import A\nclass B(A):\n  def make(self): tf.Session()\nB()",
            "base.py": "class A:\n  def __init__(self): self.make()",
        },
        {"train.py": "import py2\n" + TF + "tf.Session()", "py2.py": "print 'hi'"},
    ],
)
def test_graph_mode_is_turned_on(project, files):
    assert "v1" in project(files).options
    assert "v1" not in project({}, v1=False).options


@pytest.mark.parametrize(
    "files",
    [
        TF + "tf.logging.info(tf.Summary(), tf.ConfigProto(), tf.summary.merge_all())",
        "import tensorflow.compat.v1 as tf\ntf.Session()",
        TF + "if tf.__version__ >= '2':\n  tf = tf.compat.v1\ntf.Session()",
        "try:\n  import tensorflow.compat.v1 as tf\nexcept ImportError:\n  " + TF + "tf.Session()",
        TF + "if tf.__version__ < '2':\n  tf.Session()",
        TF + "OLD = tf.VERSION[0] == '1'\nx = tf.Session() if OLD else None",
        TF + "hasattr(tf, 'Session') and tf.Session()",
        TF + "def f():\n  if is_tf2():\n    return\n  tf.Session()\nf()",
        TF + "try:\n  tf.Session()\nexcept AttributeError:\n  pass",
        TF + "if args.legacy:\n  tf.Session()",
        TF + "tf.placeholder = tf.compat.v1.placeholder\ntf.placeholder(1)",
        TF + "class A:\n  def old(self):\n    tf.Session()\nA()",
        "import torchvision.transforms as tf\ntf.log(1)  # tf.Session()\n'tf.Session()'",
        "class A:\n  def fit_generator(self): pass\nA().fit_generator()",
        GRAPH,
        GRAPH + "try:\n  build()\nexcept AttributeError:\n  pass",
        GRAPH + "job = build if tf.__version__ < '2' else print",
        TF + "import importlib.util as u\nif u.find_spec('tensorflow.contrib'):\n  tf.contrib.slim",
        TF + "tf.layers = tf.keras.layers\ntf.layers.Dense(1)",
        TF + "tf: object = tf.compat.v1\ntf.Session()",
        GRAPH + "major, _ = map(int, tf.__version__.split('.'))\nif major < 2:\n  build()",
        GRAPH + "try:\n  tf.function\nexcept AttributeError:\n  build()",
        "from __future__ import annotations\n" + TF + "def f(x: tf.Session): pass",
        TF + "def weigh(tf):\n  return tf.log()\nweigh(counts)",
        TF + "class A(tf.keras.Model):\n  def freeze(self): tf.Session()\nA()",
        TF + "tf.mixed_precision.DynamicLossScale()",
        {"train.py": "import m\ndef build(): pass\nbuild()", "m.py": GRAPH},
        {"train.py": "from m import build, tf\nmodel.build()", "m.py": GRAPH},
        {"train.py": "import m", "m.py": GRAPH + "def main():\n  build()"},
        {
            "train.py": "import keras, m\nmodel = keras.Sequential()\nmodel.predict()",
            "m.py": TF + "class A(object):\n  def predict(self): tf.Session()\nDATA = A()",
        },
        {
            "train.py": TF + "from m import OLD\nif OLD:\n  tf.Session(tf.log, tf.div, tf.ceil)",
            "m.py": TF + "OLD = int(tf.__version__[0]) < 2",
        },
        {
            "train.py": "from compat import tf\ntf.Session()",
            "compat.py": "import tensorflow.compat.v1 as tf",
        },
        {"train.py": "import m", "m.py": TF + "if __name__ == '__main__':\n  tf.Session()"},
        {"train.py": TF + "if tf.__version__ < '2':\n  import m", "m.py": TF + "tf.Session()"},
        {"train.py": "import old", "site-packages/old/__init__.py": GRAPH},
    ],
)
def test_nothing_is_turned_on_or_said(project, files):
    assert project(files)[:2] == (None, "")


def test_only_the_files_that_can_matter_are_parsed(project, monkeypatch):
    parsed, parse = [], ast.parse
    monkeypatch.setattr(ast, "parse", lambda text, path: parsed.append(path) or parse(text, path))
    files = {
        "train.py": "import data, modern, torch_only, via\ndata.X.mean()\nvia.go()",
        "data.py": "import numpy as np\nX = np.array([1, 2]).mean()",
        "modern.py": TF + "def f(x): return tf.abs(x)",
        "torch_only.py": "import torch\ntorch.log(1)",
        "via.py": "from model import build as go",
        "model.py": GRAPH,
    }
    assert project(files).option == "v1"
    assert sorted(map(os.path.basename, parsed)) == ["model.py", "train.py", "via.py"]


def test_eager_code_outweighs_an_old_function_and_the_note_says_so(project):
    reason = "train.py:3 uses tf.placeholder, but train.py:4 uses tf.GradientTape"
    assert project(GRAPH + "tf.GradientTape(build)")[:2] == (None, reason)


@pytest.mark.parametrize(
    "code, version, option",
    [
        (TF + "tf.keras.optimizers.Adam(lr=1)", "2.22.0", "keras_2"),
        (TF + "tf.keras.optimizers.Adam(lr=1)", "2.15.1", "keras_2"),
        (TF + "tf.keras.optimizers.Adam(lr=1)", "2.8.4", None),
        (TF + "tf.compat.v1.layers.dense(x)", "2.22.0", "keras_2"),
        ("from keras.layers.core import Dense", "2.15.1", "keras_2_2"),
        ("from keras.layers.core import Dense\nh['accuracy']", "2.15.1", "keras_2"),
        ("from keras.layers.core import Dense", "2.8.4", None),
        (TF + "tf.losses.mean_squared_error(a, b)", "2.15.1", None),
        (TF + "tf.metrics.mean_absolute_error(a, b)", "2.22.0", "keras_2"),
        (TF + "tf.Session()", "1.15.5", None),
    ],
)
def test_it_depends_on_the_installed_version(project, code, version, option):
    assert project(code, version).option == option


@pytest.mark.parametrize(
    "words", [("-m", "pack.job"), ("-m", "pack"), ("-u", "pack/job.py", "-m", "x"), ("job",)]
)
def test_the_ways_to_name_a_program(project, words):
    job = TF + "tf.Session()"
    files = {"pack/job.py": job, "pack/__main__.py": "from . import job", "job": job}
    assert project(files, words=words).option == "v1"


@pytest.mark.parametrize(
    "flags, options, note",
    [
        ([], "v1", "on, because train.py:3 uses tf.Session"),
        (["--no-v1"], "", ""),
        (["--v1"], "v1", ""),
        (["--keras", "2.2"], "keras_2_2 v1", ""),
        (["--keras", "2"], "v1", "on, because train.py:3 uses tf.Session"),
        (["--keras", "2", "--no-v1"], "keras_2", ""),
        (["--keras", "3"], "keras_3", ""),
    ],
)
def test_the_choice_is_announced_and_inherited(project, tmp_path, flags, options, note):
    report = "import os; print(os.environ['TFCOMPAT_SUMMARY_PATCH']); os._exit(0)"
    project(f"{report.replace('])', '], flush=True)')}\n{TF}tf.Session()")
    env = {"PYTHONPATH": str(tmp_path / "site-packages")}
    process = command("run", *flags, "train.py", cwd=tmp_path, env=env)
    assert process.stdout.strip() == options
    assert note in process.stderr and len(process.stderr.splitlines()) == bool(note)


@pytest.mark.parametrize(
    "flags, words",
    [
        (["--keras", "2.2", "--no-v1"], "Keras 2.2 runs only in graph mode"),
        (["--keras", "3", "--v1"], "Keras 3 cannot run in graph mode"),
        (["--keras", "3"], "TensorFlow 2.16 and later, and this is 2.15.1"),
    ],
)
def test_a_keras_that_cannot_be_had_is_refused(project, tmp_path, flags, words):
    project("", version="2.15.1")
    env = {"PYTHONPATH": str(tmp_path / "site-packages")}
    assert words in command("run", *flags, "train.py", cwd=tmp_path, env=env, status=2).stderr
