import json
import re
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
TF = "import tensorflow as tf\n"
GONE = "tf.contrib.ffmpeg.decode()"


def lines(result):
    return [" ".join(line.replace("\\", "/").split()) for line in result.out.splitlines()]


def notebook(*texts):
    return json.dumps({"cells": [{"cell_type": "code", "source": text} for text in texts]})


def obstacles(path="train.py"):
    """Without the lack of TensorFlow, which is that of every program here."""
    found = (each for each in check(path).obstacles if each.argument != "tensorflow")
    return [(each.problem, each.is_certain) for each in found]


def test_the_verdict_and_the_command_come_first(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tf_slim", None)  # The `all` extra installs it.
    (tmp_path / "train.py").write_text(PROGRAM)
    opening = [
        "train.py should run once TensorFlow is installed:",
        "pip install tensorflow",
        "tfcompat-summary run train.py",
        "It needs graph mode and Keras 2, because train.py:3 uses tf.contrib.slim.",
        "",
    ]
    count = "Restored: 6 uses of old names, in 1 of 1 file"
    assert lines(cli("check", "train.py")) == [*opening, f"{count}; --all lists them."]
    assert lines(cli("check", "train.py", "--all")) == [
        *opening,
        "Old names:",
        "train.py:3 tf.contrib.slim needs tf-keras and tf_slim, in graph mode",
        "train.py:5 tf.logging restored",
        "train.py:6 tf.logging.info restored",
        "train.py:6 np.float restored",
        "train.py:7 tf.Session restored, in graph mode",
        "train.py:8 tf.contrib.slim.conv2d needs tf-keras and tf_slim, in graph mode",
        "train.py:10 tf.contrib.ffmpeg needs TensorFlow 1.15 (behind a version test)",
        "",
        f"{count}.",
    ]
    assert not (tmp_path / "ran").exists()


def test_a_dead_branch_leaves_the_plain_command(cli, write):
    write(f"{TF}def build(wide=False):\n  tf.Session()\n  if wide:\n    {GONE}\nbuild()")
    out = lines(cli("check", "train.py"))
    assert out[0].endswith("unless one of the branches below is taken:")
    assert out[2] == "tfcompat-summary run train.py"
    assert out[5:7] == [
        "Only if this branch runs:",
        "train.py:5 tf.contrib.ffmpeg is gone, and cannot be restored; needs --tf auto",
    ]


def test_what_is_sure_to_fail_needs_the_old_environment(cli, write):
    write(TF + GONE)
    assert lines(cli("check", "train.py", status=1)) == [
        "train.py will fail on these libraries. To get those of its day:",
        "tfcompat-summary run --tf auto train.py",
        "",
        "Will fail:",
        "train.py:2 tf.contrib.ffmpeg is gone, and cannot be restored",
    ]


def test_a_name_that_only_fails_on_use_is_reported_there(write):
    expected = {
        "": set(),
        "Stats()": {True},
        "import tensorflow as tf\ntf.data.experimental.StatsAggregator()": {True},
        "if x: Stats()": {False},
        "isinstance(x, Stats)": {False},
    }
    found = {}
    for code in expected:
        write(f"from tensorflow.data.experimental import StatsAggregator as Stats\n{code}")
        found[code] = {is_certain for problem, is_certain in obstacles() if "is gone" in problem}
    assert found == expected


MODELS = f"""\
{TF}
def build(): {GONE}
class Base:
    def __init__(self): self.make()
    def make(self): pass
    def train(self): {GONE}
class Made(Base):
    def __init__(self): super().__init__()
    def make(self): {GONE}
class Safe(Base):
    def train(self): pass
"""
SURE, BRANCH, NEVER = {True}, {False}, set()
COURSES = {
    "models.build()": SURE,
    "from models import build as b\nfor x in y:\n  b()": SURE,
    "def main(_): models.build()\nif __name__ == '__main__':\n  models.tf.app.run()": SURE,
    "from absl import app\ndef main(_): models.build()\napp.run(main)": SURE,
    "models.Made()": SURE,
    "m = models.Base()\nm.train()": SURE,
    "try:\n  models.build()\nexcept KeyboardInterrupt:\n  pass": SURE,
    "if x:\n  models.build()": BRANCH,
    "y = x and models.build()": BRANCH,
    "kinds = {'a': models.build}": BRANCH,
    "m = models.Base() if x else y\nm.train()": BRANCH,
    "models.Safe().train()": BRANCH,
    "models.Base()": NEVER,
    "def unused(): models.build()": NEVER,
}


def test_sure_lines_are_told_from_branches(write):
    found = {}
    for code in COURSES:
        write({"models.py": MODELS, "train.py": f"import models\n{code}"})
        found[code] = {is_certain for problem, is_certain in obstacles() if "ffmpeg" in problem}
    assert found == COURSES


def test_imports_that_are_not_installed(cli, write):
    write("""\
        import sys, lmdb, nowhere
        try:
            import optional
        except ImportError:
            pass
        if sys.version_info[0] == 2:
            import only_on_python_2
        def plot():
            from skimage import io
        if len(sys.argv) > 1:
            plot()
        """)
    out = lines(cli("check", "train.py", status=1))
    assert out[1] == "pip install lmdb"
    assert out[4:] == [
        "Will fail:",
        "train.py:1 lmdb is not installed",
        "train.py:1 nowhere is not installed, and is not among the project's files",
        "",
        "Only if this branch runs:",
        "train.py:9 scikit-image is not installed",
    ]


def test_the_projects_own_modules(write, tmp_path):
    (tmp_path / ".git").mkdir()
    write({"lib/helper.py": "", "nms/__init__.py": "", "nms/fast.pyx": ""})
    write("import helper\nfrom nms.fast import nms")
    assert [problem.replace("\\", "/") for problem, _ in obstacles()] == [
        "helper is lib/helper.py, which is not on PYTHONPATH",
        "nms has no fast; it may have to be built first",
    ]
    write("import sys\nsys.path.append('lib')\nimport helper")
    assert obstacles() == []


def test_a_script_in_a_package_is_started_as_a_module(write):
    write({"agents/__init__.py": "", "agents/net.py": f"{TF}tf.Summary"})
    for code in ("from . import net", "from agents import net"):
        write({"agents/train.py": code})
        assert check("agents/train.py").commands == ["tfcompat-summary run -m agents.train"]
    write({"agents/more/train.py": "from agents import net"})
    assert check("agents/more/train.py").commands == ["tfcompat-summary run -m agents.more.train"]


LIBRARY = {
    "__init__.py": '"""It no longer has `lost`."""\nfrom .core import *\nfrom .draw import draw',
    "core.py": "def kept(): pass",
    "draw.py": "def draw(): pass",
    "lazy/__init__.py": "def __getattr__(name): pass",
    "typed/__init__.py": "globals().update(more)",
    "typed/__init__.pyi": "def listed(): ...",
}


def test_names_that_an_installed_library_has_lost(write):
    write({f"site-packages/science/{name}": code for name, code in LIBRARY.items()})
    write("""\
        import science as s, itertools, os
        from science.cross_validation import split
        s.kept, s.draw.cache, s.lazy.anything, s.typed.listed, os.path.join, itertools.chain.x
        s.lost(), s.core.old, s.typed.unlisted, os.never_there
        """)
    names = ["cross_validation", "lost", "core.old", "typed.unlisted"]
    assert [problem for problem, _ in obstacles()] == [
        *(f"science.{name} no longer exists" for name in names),
        "this Python has no os.never_there",
    ]


@pytest.mark.parametrize("version, is_broken", [("0.25.2", False), ("0.26.2", True)])
def test_a_call_that_a_later_release_changed(write, version, is_broken):
    write(
        {"site-packages/gym.py": "def make(): pass", f"site-packages/gym-{version}.dist-info/x": ""}
    )
    write("import gym\nenv = gym.make()\ns, r, done, _ = env.step(0)\n# env.seed(1)")
    assert obstacles() == [("since gym 0.26, step() returns five values", True)] * is_broken
    assert check("train.py").commands[:1] == ['pip install "gym<0.26"'] * is_broken


@pytest.mark.parametrize("pattern", [r"(\W+)?", r"(\W+)"])
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_pattern_that_this_python_splits_by_otherwise(write, pattern):
    write(f"import re\nwords = [word.strip() for word in re.split(r'{pattern}', input())]")
    is_broken = re.split(pattern, "an apple") != ["an", " ", "apple"]
    assert ["since Python 3.7" in problem for problem, _ in obstacles()] == [True] * is_broken


def test_changed_calls_need_the_patch(cli, write):
    write("import sys\nfor step in xrange(3):\n    print(sys.maxint)")
    out = lines(cli("check", "train.py", "--all"))
    assert out[:4] == [
        "train.py should run:",
        "tfcompat-summary run train.py",
        "",
        "Changed calls, which the patch mends:",
    ]
    assert out[4].startswith("train.py:2 xrange ")
    assert out[-1] == "Restored: 2 changed calls, in 1 of 1 file."


def test_the_era_that_a_program_asks_for_itself(write):
    for arguments, launcher in [("v1=True", "python"), ("v1=False", "tfcompat-summary run --v1")]:
        write(f"import tfcompat_summary as t\nt.patch({arguments})\n{TF}tf.Session()")
        assert check("train.py").commands[-1] == f"{launcher} train.py"


def test_the_flags_that_run_would_not_choose_are_in_the_command(write):
    write(f"{TF}def f(x):\n  tf.Session(), x.numpy()\nf(1)")
    assert check("train.py").commands[-1] == "tfcompat-summary run --v1 train.py"


def test_a_folder(cli, write, tmp_path):
    write({"src/.venv/hidden.py": PROGRAM, "src/a.py": "x = 1\nprint 'hi'\n", "src/idle.py": ""})
    write({"src/c.py": f"{TF}tf.Summary()"})
    (tmp_path / "src" / "b.py").write_bytes(
        b"# coding: latin-1 \xe9\r\nimport tensorflow as tf\r\n"
        b"if __name__ == '__main__':\r\n  tf.contrib.tensor_forest.x()\r\n"
    )
    out = lines(cli("check", "src", status=1))
    assert out[0].startswith("2 of 3 scripts will fail")
    assert "tfcompat-summary run --tf auto src/b.py" in [line.replace('"', "") for line in out]
    assert [x for x in out if x.startswith("src/a.py:2 does not parse") and "2to3" in x]
    assert out[-1] == "Restored: 1 use of old names, in 1 of 4 files; --all lists them."

    report = json.loads(cli("check", "src", "--json", status=1).out)
    assert report["findings"][0] == {
        "file": str(tmp_path.joinpath("src", "b.py").relative_to(tmp_path)),
        "cell": None,
        "line": 4,
        "name": "tf.contrib.tensor_forest.x",
        "verdict": "needs TensorFlow 1.15",
        "packages": [],
        "graph_mode": False,
        "guarded": False,
    }
    assert (report["files"], report["verdict"]) == (4, "will fail")
    assert [(each["line"], sorted(each)) for each in report["unparsed"]] == [
        (2, ["cell", "error", "file", "line"])
    ]


def test_a_script_brings_its_own_modules(cli, write):
    write({"train.py": "from ops import *\ntf.Summary", "unrelated.py": PROGRAM})
    write({"ops.py": "import train, tensorflow as tf\nif __name__: tf.gfile"})
    report = json.loads(cli("check", "train.py", "--json").out)
    assert report["commands"] == ["tfcompat-summary run train.py"]
    assert [(use["file"], use["name"]) for use in report["findings"]] == [
        ("train.py", "tf.Summary"),
        ("ops.py", "tf.gfile"),
    ]


def test_generated_code_that_nests_deeply(cli, write):
    chain = "if x == 0:\n  pass\n" + "elif x == 1:\n  pass\n" * 300
    write(f"import numpy as np\n{chain}else:\n  np.float")
    assert [finding.line for finding in check("train.py").findings] == [605]


def test_a_notebook(cli, write):
    cells = [
        "!pip install -q lmdb\nimport lmdb, tensorflow as tf",
        "%%bash\nfor x in tf.Session; do echo; done",
        "%%time\nfor x in y:\n    !echo \\\n  more\n    tf.Session()",
    ]
    write({"a.ipynb": notebook(*cells)})
    out = lines(cli("check", "a.ipynb", "--all"))
    assert "tfcompat-summary run a.ipynb" in out
    assert "a.ipynb:cell 3:5 tf.Session restored, in graph mode" in out

    write({"a.ipynb": notebook(*cells, "x = 1\nprint x", f"\n{GONE}")})
    places = [(each.cell, each.line) for each in check("a.ipynb").obstacles if each.cell > 3]
    assert places[0] == (4, 2) and places[-1] == (5, 2)
    write({"a.ipynb": "[]"})
    assert "not a notebook" in cli("check", "a.ipynb", status=1).out


def test_a_modern_program_and_a_wrong_path(cli, write):
    assert "holds no .py file" in cli("check", ".", status=2).err
    assert "does not exist" in cli("check", "typo.py", status=2).err
    write("import json\njson.dumps(1)")
    assert cli("check", ".").out == "train.py should run without the patch.\n"


@pytest.mark.parametrize(
    "name, can_run",
    [
        ("crf.crf_decode", True),
        ("distributions.Normal", True),
        ("layers.xavier_initializer", True),
        ("layers.embed_sequence", True),
        ("image.rotate(x)", True),
        ("image.connected_components(x)", False),
        ("resampler.resampler", False),
    ],
)
def test_contrib_runs_here_unless_it_is_compiled(write, name, can_run):
    write(f"from tensorflow import contrib\ncontrib.{name}")
    assert check("train.py").can_run_here == can_run


def test_what_the_originals_serve_can_run(cli, write):
    write(f"{TF}tf.estimator.Estimator\ntf.contrib.seq2seq.BasicDecoder")
    report = json.loads(cli("check", "train.py", "--json").out)
    assert [use["packages"] for use in report["findings"]] == [
        ["tensorflow-estimator", "tf-keras"],
        ["the original contrib"],
    ]
