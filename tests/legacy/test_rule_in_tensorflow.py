"""Who sees TensorFlow 1's names under plain `patch()`, on each real TensorFlow 2."""

import functools
import json

import cell
import pytest
from helpers import after_tensorflow, needs, python, script

from tfcompat_summary.legacy import catalogue
from tfcompat_summary.legacy.detect import evidence

pytestmark = needs("tf2", "distinct-tensorflow")

QUESTIONS = """
import importlib
import tensorflow as tf

def ask():
    found = {name: hasattr(tf, name) for name in ("contrib", "logging", "Session")}
    found["Saver"] = hasattr(tf.train, "Saver")
    found["add_summary"] = hasattr(tf.compat.v2.summary.create_noop_writer(), "add_summary")
    found.update(dict.fromkeys(["import", "from", "import_module"], False))
    try:
        import tensorflow.contrib.crf
        found["import"] = True
    except ImportError:
        pass
    try:
        from tensorflow import contrib
        found["from"] = True
    except ImportError:
        pass
    try:
        found["import_module"] = bool(importlib.import_module("tensorflow.contrib"))
    except ImportError:
        pass
    return [name for name, is_found in found.items() if is_found]
"""
FILES = {
    "modern.py": QUESTIONS
    + """
def ask_in_a_function():
    return bool(tf.function(lambda: tf.constant(hasattr(tf, "contrib")))())

def has_summary_api():
    try:
        from tensorflow.contrib import summary
        return hasattr(tf, "Summary") and hasattr(summary, "scalar")
    except ImportError:
        return False

def dropped():
    return float(tf.reduce_max(tf.nn.dropout(tf.ones(1000), 0.8)))
""",
    "plugin.py": """
import tensorflow as tf

def unused():
    return tf.Session()

def dropped():
    with tf.Graph().as_default():
        return float(tf.compat.v1.Session().run(tf.nn.dropout(tf.ones(1000), 0.8)).max())
""",
    "loose/old_script.py": """
import tensorflow as tf

def go():
    return tf.placeholder(tf.float32)
""",
    "library/__init__.py": QUESTIONS
    + """
from . import layers

class Descent(tf.train.GradientDescentOptimizer):
    pass

def train():
    with tf.Graph().as_default() as graph:
        kept = layers.drop(tf.ones(1000))
        target = tf.placeholder(tf.float32, [])
        weight = tf.get_variable("weight", initializer=0.0)
        step = Descent(0.25).minimize(tf.square(weight - target))
        start = tf.global_variables_initializer()
    session = tf.Session(graph=graph)
    session.run(start)
    session.run(step, {target: 4})
    return float(session.run(weight)), float(session.run(kept).max())
""",
    # Nothing in this file tells its age, and version 2 would take the number for a rate.
    "library/layers.py": "import tensorflow as tf\ndef drop(x): return tf.nn.dropout(x, 0.8)",
}


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rule")
    for name, code in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(code)
    code = """
        import json, tfcompat_summary
        tfcompat_summary.patch()
        import modern, tensorflow as tf
        seen = {"modern before": modern.ask()}

        import library
        from loose import old_script
        seen["library"] = library.ask()
        seen["trained"] = library.train()
        seen["summary API"] = modern.has_summary_api()
        seen["modern after"] = modern.ask()
        seen["in a function"] = modern.ask_in_a_function()
        seen["eager"] = tf.executing_eagerly(), modern.dropped()
        seen["plugin"] = __import__("PLUGIN".lower()).dropped()
        try:
            old_script.go()
        except AttributeError as error:
            seen["without a graph"] = str(error)
        print(json.dumps(seen))
    """
    # The patch comes before TensorFlow's import in some cells, and after it in the others.
    start = python if "sampled-tensorflow" in cell.FEATURES else after_tensorflow
    return json.loads(script(code, cwd=folder, start=start).stdout.splitlines()[-1])


def test_modern_code_sees_no_old_name_even_after_old_code_has_used_them(seen):
    assert (seen["modern before"], seen["modern after"], seen["in a function"]) == ([], [], False)


def test_all_code_sees_the_summary_api(seen):
    assert seen["summary API"]


def test_old_code_sees_them_however_it_asks(seen):
    names = ["contrib", "logging", "Session", "Saver", "add_summary"]
    assert seen["library"] == [*names, "import", "from", "import_module"]


def test_a_library_trains_in_its_own_graph_and_its_importer_stays_eager(seen):
    assert seen["trained"] == [2, pytest.approx(1 / 0.8)]
    assert seen["eager"] == [True, pytest.approx(1 / 0.2)]


def test_dead_old_code_does_not_change_the_meaning_of_a_graph(seen):
    assert seen["plugin"] == pytest.approx(1 / 0.2)


def test_graph_code_with_no_graph_stops_and_names_the_option(seen):
    assert "--v1" in seen["without a graph"]


def test_a_name_is_evidence_of_tensorflow_1_only_if_this_version_lacks_it():
    import tensorflow as tf

    def exists(path):
        return functools.reduce(lambda x, name: getattr(x, name, None), path.split(".")[1:], tf)

    names = [name for name in [*catalogue.index().by_path, *catalogue.signs()] if "(" not in name]
    old = [n for n in names if n.startswith("tensorflow.") and evidence.era_of(n) == catalogue.TF_1]
    assert len(old) > 700 and [name for name in old if exists(name) is not None] == []
