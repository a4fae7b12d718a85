"""Which originals a program needs. It goes by TensorFlow's installed version alone."""

import json
import sys

import pytest
from helpers import needs

from tfcompat_summary.legacy.detect import needs as program_needs
from tfcompat_summary.legacy.detect.era import decide
from tfcompat_summary.legacy.originals import packages, store

pytestmark = needs("no-tensorflow")

TF = "import tensorflow as tf\n"
ALL_OF_CONTRIB = "tensorflow.contrib tensorflow_estimator tf_keras tf_slim"


@pytest.fixture
def needed(tmp_path, monkeypatch):
    """Writes files, of which `train.py` is the program, and gives the packages that it lacks."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(str(tmp_path / "site-packages"))
    monkeypatch.setenv("TFCOMPAT_SUMMARY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setitem(sys.modules, "tf_slim", None)  # The `all` extra installs it.

    def needed(files, version="2.22.0", command=(sys.executable, "train.py"), **flags):
        (tmp_path / f"site-packages/tensorflow-{version}.dist-info").mkdir(parents=True)
        for name, code in ({"train.py": files} if isinstance(files, str) else files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(code)
        return " ".join(sorted(program_needs.of_program(decide(command, **flags))))

    return needed


@pytest.mark.parametrize(
    "files, expected",
    [
        (TF + "tf.Session()\ntf.layers.dense", "tf_keras"),
        (TF + "tf.Session()\ntf.keras.layers.Dense", "tf_keras"),
        (TF + "tf.keras.optimizers.Adam(lr=1)", "tf_keras"),
        (TF + "tf.contrib.slim.conv2d", "tf_keras tf_slim"),
        (TF + "tf.Session()\nimport tf_slim", "tf_keras tf_slim"),
        (TF + "tf.contrib.training.HParams", ALL_OF_CONTRIB),
        (TF + "tf.contrib.layers.embed_sequence", ALL_OF_CONTRIB),
        (TF + "tf.contrib.crf.crf_log_likelihood", ALL_OF_CONTRIB),
        ("from tensorflow.examples.tutorials.mnist import input_data", ALL_OF_CONTRIB),
        (TF + "tf.estimator.Estimator", "tensorflow_estimator tf_keras"),
        (TF + "tf.contrib.tpu.TPUEstimator", "tensorflow_estimator tf_keras"),
        (TF + "import tensorflow_addons as tfa", "tensorflow_addons tf_keras"),
        ("from keras.layers.core import Dense", "keras tf_keras"),
        ("from tensorflow.keras.wrappers.scikit_learn import KerasRegressor", "keras tf_keras"),
        (TF + "tf.keras.utils.HDF5Matrix", "keras tf_keras"),
        (TF + "tf.data.experimental.CheckpointInputPipelineHook", ALL_OF_CONTRIB),
        (
            {
                "train.py": TF + "tf.Session()\nimport model\nmodel.build()",
                "model.py": TF + "def build():\n  tf.contrib.seq2seq.BasicDecoder",
            },
            ALL_OF_CONTRIB,
        ),
        (
            {
                "train.py": TF + "tf.Session()\nimportlib.import_module('models.' + name)",
                "models/a.py": TF + "def build():\n  tf.contrib.slim.conv2d",
            },
            "tf_keras tf_slim",
        ),
    ],
)
def test_what_a_program_needs(needed, files, expected):
    assert needed(files) == expected


@pytest.mark.parametrize(
    "files",
    [
        TF + "tf.keras.layers.Dense",
        TF + "tf.Session()\ntf.contrib.data.map_and_batch",
        TF + "tf.Session()\ndef unused():\n  tf.contrib.seq2seq",
        TF + "tf.contrib.ffmpeg.decode_audio",
        "try:\n  import tensorflow_addons as tfa\nexcept ImportError:\n  pass",
        "try:\n  import tensorflow_addons as tfa\nexcept ImportError:\n  tfa = None\n"
        "if tfa:\n  tfa.layers.GELU",
        {"train.py": TF + "tf.Session()\nimport_module('os')", "a.py": TF + "tf.contrib.slim"},
        {"train.py": TF + "importlib.import_module(name)", "a.py": TF + "tf.contrib.slim"},
        {"train.py": "import tf_slim", "tf_slim/__init__.py": ""},
    ],
)
def test_a_program_that_needs_nothing(needed, files):
    assert needed(files) == ""


@pytest.mark.parametrize(
    "version, expected", [("1.15.5", ""), ("2.15.1", "tensorflow.contrib tf_slim")]
)
def test_what_tensorflow_includes_is_not_needed(needed, version, expected):
    assert needed(TF + "tf.contrib.seq2seq, tf.estimator, tf.layers", version) == expected


@pytest.mark.parametrize("version, expected", [("2.12.1", ""), ("2.13.0", "keras")])
def test_the_wrappers_are_fetched_only_where_they_are_gone(needed, version, expected):
    assert needed(TF + "tf.keras.wrappers.scikit_learn.KerasRegressor", version) == expected


@pytest.mark.parametrize("version, expected", [("2.15.1", ""), ("2.22.0", "tensorflow_addons")])
def test_what_is_fetched_or_is_installed_and_can_load_is_not_needed(needed, version, expected):
    files = {
        "train.py": "import tensorflow_addons, tf_keras",
        "site-packages/tensorflow_addons/__init__.py": "",
        "cache/originals/tf-keras-2.22.0/tf_keras/__init__.py": "",
    }
    assert needed(files, version) == expected


@pytest.mark.parametrize(
    "options, expected",
    [
        ({"v1": True}, "tensorflow_estimator tf_keras"),
        ({"keras": "keras_2_2"}, "keras tensorflow_estimator tf_keras"),
        ({"keras": "keras_3"}, ""),
        ({"command": ["sh", "train.sh"]}, ""),
        ({"command": ["sh", "train.sh"], "v1": True}, "tf_keras"),
        ({"command": ["mpirun", "python", "train.py"]}, "tensorflow_estimator tf_keras"),
    ],
)
def test_flags_and_commands(needed, options, expected):
    assert needed(TF + "tf.estimator.Estimator", **options) == expected


@pytest.mark.parametrize(
    "module, expected", [("pytest", "tensorflow_estimator tf_keras"), ("launcher", "tf_keras")]
)
def test_an_installed_launcher_runs_files_that_it_does_not_import(needed, module, expected):
    files = {"library.py": TF + "tf.estimator.Estimator", f"site-packages/{module}/__main__.py": ""}
    files[f"site-packages/{module}/__init__.py"] = ""
    assert needed(files, command=[sys.executable, "-m", module], v1=True) == expected


def test_a_folder_needs_what_any_file_or_notebook_in_it_may(needed):
    cell = {"cell_type": "code", "source": TF + "tf.contrib.slim"}
    needed({"train.py": "def f():\n  import keras", "a.ipynb": json.dumps({"cells": [cell]})})
    assert program_needs.of_path("a.ipynb") == {"tf_keras", "tf_slim"}
    assert program_needs.of_path(".") == {"keras", "tf_keras", "tf_slim"}


def test_a_tensorflow_with_no_pinned_tf_keras_gets_the_pip_line(needed):
    assert needed(TF + "tf.contrib.slim", version="2.99.0") == "tf_slim"
    assert packages.install_command(["tf_keras", "tf_slim"]) == (
        f'pip install "tf-keras==2.99.*" --no-deps && {store.FETCH_COMMAND}'
    )
