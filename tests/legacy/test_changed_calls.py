"""Changed calls mean what they did, in old code and nowhere else."""

import os
import pickle
import shutil
import sys
import textwrap
from pathlib import Path

import pytest
from helpers import command, commit, needs, python, script

from tfcompat_summary import as_before
from tfcompat_summary.legacy.detect import changed_calls

OLD_CALLS = Path(__file__).with_name("old_calls.py")
OFFER = "run --tf auto"

newest = needs("no-tensorflow", "numpy", "scipy", "newest-messages")


def write(folder, files):
    for name, code in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(code), encoding="utf-8")


def run(folder, *arguments, **options):
    env = {"PYTHONPATH": str(folder / "site-packages"), "PYTHONDONTWRITEBYTECODE": ""}
    env["TFCOMPAT_SUMMARY_CACHE"] = str(folder / "cache")
    return command("run", *arguments, cwd=folder, env=env, **options)


@needs("old-libraries", "tf1")
def test_the_expected_results_are_those_of_numpy_1_18(tmp_path):
    assert python(OLD_CALLS, cwd=tmp_path).stdout == "as in its day\n"


@newest
def test_old_calls_give_those_results_today(tmp_path):
    shutil.copy(str(OLD_CALLS), str(tmp_path))
    assert run(tmp_path, "old_calls.py").stdout == "as in its day\n"


@newest
def test_the_edits_do_the_same_in_a_file_that_calls_patch(tmp_path):
    text = OLD_CALLS.read_text()
    sites = changed_calls.find(text, is_old=True)
    fixed = changed_calls.edited(text, sites)
    assert changed_calls.find(fixed, is_old=True) == []
    top = ["import tfcompat_summary; tfcompat_summary.patch()"]
    top += sorted({line for site in sites for line in site.imports})
    write(tmp_path, {"train.py": "\n".join([*top, fixed])})
    assert python("train.py", cwd=tmp_path).stdout == "as in its day\n"


ASKS = """
import numpy as np

def ask():
    try:
        return np.array([[1], [1, 2]]).shape, np.bool is bool
    except ValueError:
        return "refused", np.bool is bool
"""


@newest
def test_only_old_code_is_touched_and_a_plain_run_finds_no_trace(tmp_path):
    padding = "# This makes the file long enough for the cache.\n" * 100
    write(
        tmp_path,
        {
            "helper.py": ASKS + padding,
            "site-packages/modern.py": ASKS,
            "site-packages/for_tf1.py": ASKS + "def f():\n import tensorflow as tf; tf.Session()",
            "new.py": "import helper, modern; print(helper.ask(), modern.ask())",
            "old.py": "import new, for_tf1, numpy as np; np.float; print(for_tf1.ask())",
        },
    )
    today, then = "('refused', False)", "((2,), True)"
    assert run(tmp_path, "old.py").stdout == f"{then} {today}\n{then}\n"
    assert len(os.listdir(str(tmp_path / "cache" / "rewritten"))) == 1
    assert run(tmp_path, "new.py").stdout == f"{today} {today}\n"
    cached = list(tmp_path.glob("__pycache__/*"))
    assert cached and not any(b"tfcompat" in path.read_bytes() for path in cached)

    write(tmp_path, {"helper.py": ASKS.replace("[1, 2]]", "[1, 2], []]") + padding})
    assert run(tmp_path, "old.py").stdout.startswith("((3,), True)")


SPAWNING = '''\
"""The docstring."""
from __future__ import division
import multiprocessing, sys

def work(count):
    return sum(xrange(count))

if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(__doc__, pool.map(work, [4]), sys.argv[1:], sys.path[0], __file__.endswith("n.py"))
    work(None)
'''


@needs("each-python")
def test_a_script_and_its_spawned_children_keep_their_lines(tmp_path):
    write(tmp_path, {"src/train.py": SPAWNING})
    done = run(tmp_path, "src/train.py", "-x", status=1)
    assert done.stdout == f"The docstring. [6] ['-x'] {tmp_path.resolve() / 'src'} True\n"
    places = [line.split("train.py")[-1] for line in done.stderr.splitlines() if "File" in line]
    assert places == ['", line 11, in <module>', '", line 6, in work']
    assert done.stderr.count(OFFER) == 1


PYTHON_2 = """
import cPickle as pickle
import itertools, sys
from itertools import izip
from shadows import *

try:
    unicode
    import Queue
    guarded = ["Python 2"]
except NameError:
    guarded = [hasattr(itertools, "imap"), hasattr({}, "iteritems"), hasattr(sys, "maxint")]
try:
    import Queue
except ImportError:
    guarded.append(False)

class Own(dict):
    def iterkeys(self):
        return "own"

scores = {"a": 1}
print(guarded, reduce(max, xrange(3)), next(scores.iteritems()), scores.has_key("b"))
print(Own().iterkeys(), long(), list(izip([1], [2])), sys.maxint == sys.maxsize)
print(ascii(pickle.loads(b"U\\x01\\xe9.")), 1 / 2)
"""


@needs("each-python")
def test_python_2s_names_come_only_where_they_would_fail(tmp_path):
    write(tmp_path, {"train.py": PYTHON_2, "shadows.py": "def long(): return 'theirs'"})
    done = run(tmp_path, "-m", "train")
    assert done.stdout.splitlines() == [
        "[False, False, False, False] 2 ('a', 1) False",
        "own theirs [(1, 2)] True",
        "'\\xe9' 0.5",
    ]
    assert done.stderr.count("divides") == 1 and "train.py:25" in done.stderr


@newest
@pytest.mark.parametrize(
    "code, is_offered",
    [("np.float; np.nonsense", True), ("np.nonsense", False), ("np.float; open('none')", False)],
)
def test_the_offer_follows_only_an_old_programs_error(tmp_path, code, is_offered):
    write(tmp_path, {"train.py": f"import numpy as np; {code}"})
    assert run(tmp_path, "train.py", status=1).stderr.count(OFFER) == is_offered


@needs("yaml")
def test_yaml_gets_a_loader_that_runs_no_code(tmp_path):
    import yaml

    assert as_before(yaml.load)("shape: !!python/tuple [1, 2]") == {"shape": (1, 2)}
    assert list(as_before(yaml.load_all)("1\n---\n2")) == [1, 2]
    for text in (f"!!python/object/apply:os.mkdir ['{tmp_path}/made']", "!!python/name:os.mkdir"):
        with pytest.raises(yaml.YAMLError):
            as_before(yaml.load)(text)
    assert os.listdir(str(tmp_path)) == []


@newest
def test_np_load_takes_plain_objects_and_runs_no_code(tmp_path):
    import numpy as np

    path = str(tmp_path / "weights.npy")
    np.save(path, {"conv": [np.ones(2), np.float32(3)]})
    weights, bias = as_before(np.load)(path, encoding="latin1").item()["conv"]
    assert (weights.tolist(), bias) == ([1, 1], 3)
    with pytest.raises(ValueError, match="Object arrays"):
        as_before(np.load)(path, allow_pickle=False)
    np.save(path, {"call": os.getcwd})
    with pytest.raises(ValueError, match="getcwd, and loading it would run code"):
        as_before(np.load)(path)


@needs("absl", "sampled-tensorflow")
def test_flags_hold_values_as_in_tensorflow_1_4(monkeypatch):
    from absl import flags

    monkeypatch.setattr(sys, "argv", ["train.py", "--rate=3", "rest"])
    values = flags.FlagValues()
    flags.DEFINE_integer("rate", 1, "", flag_values=values, module_name="train")
    flags.DEFINE_integer("verbosity", 1, "", flag_values=values, module_name="absl.logging")
    assert as_before(values)._parse_flags() == ["rest"]
    assert pickle.loads(pickle.dumps(as_before(values).__flags)) == {"rate": 3}
    as_before(values).__flags["rate"] = 4
    assert values.rate == 4


@needs("each-python")
@pytest.mark.parametrize(
    "code, fixed",
    [
        ("é = xrange(3) # xrange\r\n", "é = range(3) # xrange\r\n"),
        ("for x in (a\n  .b).iteritems(): 0", "for x in (as_before(a\n  .b)).iteritems(): 0"),
        ("unicode(a).has_key(1)", "as_before(str(a)).has_key(1)"),
        ("import sys as s; s.maxint", "import sys as s; s.maxsize"),
        ("F.__flags, F.__dict__['__flags']", "as_before(F).__flags, as_before(F).__flags"),
        ("[flag.value for flag in F.__flags.values()]", None),
        ("from six.moves import xrange; xrange(3)", None),
        ("import six; six.iteritems(a)", None),
        ("if PY2:\n  text = unicode", None),
        ("try:\n  a.iteritems()\nexcept AttributeError:\n  a.items()", None),
        ("@jit\ndef f(): return xrange(3)", None),
    ],
)
def test_sites_and_their_edits(code, fixed):
    sites = changed_calls.find(code, is_old=True)
    assert bool(sites) == bool(fixed)
    if fixed and sys.version_info >= (3, 8):
        assert changed_calls.edited(code, sites) == fixed


@needs("ipykernel")
def test_a_cell_knows_the_imports_of_earlier_cells(tmp_path):
    code = """
        import tfcompat_summary; tfcompat_summary.patch(v1=True)
        from IPython.core.interactiveshell import InteractiveShell
        shell = InteractiveShell()
        shell.run_cell("from numpy import array as make")
        print(shell.run_cell("make([list(xrange(n)) for n in (1, 2)]).shape").result)
    """
    assert script(code, cwd=tmp_path, env={"IPYTHONDIR": str(tmp_path)}).stdout.endswith("(2,)\n")


@needs("each-python")
def test_distutils_without_setuptools(tmp_path):
    from tfcompat_summary.legacy.shims import distutils

    loose, strict = distutils.LooseVersion, distutils.StrictVersion
    assert loose("1.9") < loose("1.15.0") <= "1.15.0rc1" and loose("2.0").version == [2, 0]
    assert strict("1.2a3") < strict("1.2b1") < strict("1.2") == "1.2.0"
    assert [distutils.strtobool(text) for text in ("Yes", "off")] == [1, 0]
    write(tmp_path, {"a/b/c.txt": "text"})
    (made,) = distutils.copy_tree(str(tmp_path / "a"), str(tmp_path / "d"))
    assert Path(made) == tmp_path / "d/b/c.txt" and Path(made).read_text() == "text"


@needs("imageio")
def test_an_image_of_floats_is_saved_as_imageio_once_scaled_it(tmp_path):
    code = """
        import imageio, numpy as np
        from PIL import Image
        gray = np.array([[0.2, 0.5]], np.float)
        for image in (gray, gray[..., None], np.dstack([gray] * 3), np.array([[-1, 0, 3.0]])):
            imageio.imsave("a.png", image)
            print(np.array(Image.open("a.png").convert("L"))[0].tolist())
    """
    write(tmp_path, {"train.py": code})
    assert run(tmp_path, "train.py").stdout.splitlines() == [*["[51, 127]"] * 3, "[0, 64, 255]"]


@needs("tf_keras")
def test_a_flags_default_keeps_its_type_in_code_from_before_absl(tmp_path):
    start = "import tensorflow as tf\nflags = tf.app.flags\n"
    commit(tmp_path, {"early.py": f"{start}flags.DEFINE_float('size', 2, '')"}, "2017-07-01")
    late = f"""{start}import early
flags.DEFINE_float('clip', 5, '')
flags.DEFINE_integer('steps', 1e3, '')
flags.DEFINE_integer('given', 1e3, '')
print([getattr(flags.FLAGS, name) for name in ('size', 'clip', 'steps', 'given')])
print([flag.name for flag in flags.FLAGS.flags_by_module_dict()['early']])
"""
    commit(tmp_path, {"train.py": late}, "2019-07-01")
    printed = run(tmp_path, "train.py", "--given=7").stdout
    assert printed.splitlines() == ["[2, 5.0, 1000.0, 7]", "['size']"]


@needs("sklearn")
def test_what_scikit_learn_and_numpys_lib_have_moved(tmp_path):
    code = """
        import numpy as np
        from sklearn import cross_validation
        from sklearn.cluster import KMeans
        from sklearn.grid_search import ParameterGrid
        from sklearn.manifold import TSNE
        from sklearn.utils.linear_assignment_ import linear_assignment
        print(cross_validation.train_test_split([1, 2, 3, 4], shuffle=False))
        print(list(ParameterGrid({"a": [1]})), TSNE(n_iter=300).max_iter, np.lib.pad([1], 1))
        print(KMeans(3, n_jobs=4).n_clusters, linear_assignment([[5, 1], [2, 7]]).tolist())
    """
    write(tmp_path, {"train.py": code})
    assert run(tmp_path, "train.py").stdout.splitlines() == [
        "[[1, 2, 3], [4]]",
        "[{'a': 1}] 300 [0 1 0]",
        "3 [[0, 1], [1, 0]]",
    ]
