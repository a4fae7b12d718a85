"""Under `v1` only old code sees TensorFlow 1, and what is missing is named with its cure."""

import textwrap

from helpers import command, needs

LIBRARIES = {
    "written_for_2": """
        import tensorflow as tf
        from tensorflow.nn import dropout
        def view():
            is_old = dropout is tf.compat.v1.nn.dropout
            return hasattr(tf, "Session"), hasattr(tf.train, "Saver"), is_old
    """,
    "written_for_1": """
        import tensorflow as tf
        from tensorflow.nn import dropout
        def view():
            return bool(tf.Session), hasattr(tf.train, "Saver"), dropout is tf.compat.v1.nn.dropout
    """,
}


def run_v1(code, folder):
    (folder / "program.py").write_text(textwrap.dedent(code))
    return command("run", "--v1", "program.py", cwd=folder).stdout.splitlines()


@needs("tf2", "distinct-tensorflow")
def test_each_library_sees_the_version_that_it_was_written_for(tmp_path):
    (tmp_path / "site-packages").mkdir()
    for name, code in LIBRARIES.items():
        (tmp_path / "site-packages" / f"{name}.py").write_text(textwrap.dedent(code))
    code = """
        import pickle, sys
        sys.path.append(sys.path[0] + "/site-packages")
        import numpy as np, tensorflow as tf, written_for_1, written_for_2
        print(*written_for_1.view())
        print(*written_for_2.view())
        everything = {}
        exec("from tensorflow import *", everything)
        from unittest import mock
        with mock.patch("tensorflow.Session"), mock.patch("tensorflow.reduce_sum"):
            assert isinstance(tf.Session, mock.Mock)
        assert tf.Session is everything["Session"] and tf.reduce_sum is tf.compat.v1.reduce_sum
        tf.Session = "mine"
        print(tf.Session, pickle.loads(pickle.dumps(tf)) is tf)
    """
    assert run_v1(code, tmp_path) == ["True True True", "False False False", "mine True"]


@needs("tf2", "slow")
def test_a_missing_package_names_the_command_that_gets_it(tmp_path):
    code = """
        import keras, numpy as np, tensorflow as tf
        model = keras.Sequential()
        for use in ["tf.layers.dense", "tf.nn.rnn_cell.GRUCell", "model.fit()",
                    "keras.layers.CuDNNGRU",
                    "from tensorflow.contrib.layers import batch_norm", "tf.contrib.slim"]:
            try:
                exec(use)
            except Exception as error:
                print(str(error).rpartition(": ")[2])
    """
    assert run_v1(code, tmp_path) == ["tfcompat-summary fetch"] * 6


@needs("tf_keras")
def test_the_lists_of_names_are_those_of_the_real_tensorflow():
    import tensorflow as tf

    from tfcompat_summary.legacy import catalogue

    def has(module, path):
        *parents, name = path.split(".")[1:]
        for parent in parents:
            module = getattr(module, parent)
        return name in dir(module)

    rows = catalogue.rows()["tensorflow"]
    listed = [row.path for row in rows if row.when == "by option"]
    assert len(listed) > 500 and [path for path in listed if not has(tf.compat.v1, path)] == []
    assert [path for path in listed if has(tf, path) and ".losses." not in path] == []

    def only_in_v1(old, new, path):
        for name in (name for name in dir(old) if name[0] != "_"):
            if name not in dir(new):
                yield f"{path}.{name}"
            elif name not in ("compat", "keras") and "._api." in repr(getattr(old, name)):
                yield from only_in_v1(getattr(old, name), getattr(new, name), f"{path}.{name}")

    lacking = list(only_in_v1(tf.compat.v1, tf, "tensorflow"))
    assert "tensorflow.data.experimental.Structure" in lacking
    assert [path for path in lacking if not catalogue.index().covering(path)] == []


@needs("no-tensorflow", "numpy", "slow")
def test_every_alias_of_numpy_resolves(tmp_path):
    code = """
        import numpy as np
        from tfcompat_summary.legacy import catalogue
        for row in catalogue.rows()["numpy"]:
            eval(row.path.replace("numpy", "np"))
        print(np.int is int, np.bool is bool, np.Inf, np.asfarray([1]).dtype)
    """
    assert run_v1(code, tmp_path) == ["True True inf float64"]
