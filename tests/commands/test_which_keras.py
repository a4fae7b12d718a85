"""Which Keras `run` chooses: by requirements, then by names and keys, then by the date in git."""

import ast
import os
import subprocess

import pytest
from helpers import command, needs, one_warning

from tfcompat_summary import patch
from tfcompat_summary.legacy.detect.check import check

pytestmark = needs("no-tensorflow")

TF = "import tensorflow as tf\nfrom tensorflow import keras\nmodel = keras.Sequential()\n"
KERAS = "import keras\nmodel = keras.Sequential()\n"
ACCURACY = "model.compile('sgd', 'mse', metrics=['accuracy'])\n"
VAL_ACC = ACCURACY + "keras.callbacks.EarlyStopping(monitor='val_acc')\n"
INPUT = "x = keras.Input((1,))\n"
CANNED = "import tensorflow as tf\ntf.estimator.DNNClassifier([1], columns)\n"


@pytest.mark.parametrize(
    "code, option",
    [
        (TF + "model.fit(x, workers=2)", "keras_2"),
        (TF + "model.predict_classes(x)", "keras_2"),
        (TF + "keras.metrics.Mean().reset_states()", "keras_2"),
        (TF + "model.save('folder', save_format='tf')", "keras_2"),
        (TF + "model.save_weights(f'{folder}/last.h5')", "keras_2"),
        (TF + "model.save_weights(os.path.join(folder, '%d.h5' % epoch))", "keras_2"),
        (TF + "path = name + '.hdf5'\nkeras.callbacks.ModelCheckpoint(filepath=path)", "keras_2"),
        (TF + "keras.layers.LSTM(1, batch_input_shape=(1, 1, 1))", "keras_2"),
        (TF + "keras.layers.experimental.preprocessing.Rescaling(1)", "keras_2"),
        (TF + "tf.optimizers.SGD(decay=0.1)", "keras_2"),
        (TF + "from tensorflow.keras.optimizers import *\nAdam(lr=1)", "keras_2"),
        (TF + "tf.compat.v1.disable_eager_execution()", "keras_2"),
        (TF + INPUT + "y = keras.layers.Dense(1)(x)\ntf.concat([y, y], 1)", "keras_2"),
        ("import tensorflow.compat.v1 as tf\ntf.compat.v1.nn.rnn_cell.GRUCell(1)", "keras_2"),
        (TF + "model.fit(x, workers=2)\nkeras.optimizers.Adam(weight_decay=1)", "keras_2_11"),
        (TF + VAL_ACC, "v1"),
        (TF + ACCURACY + "model.fit(x).history['acc']", "v1"),
        (TF + ACCURACY + "logs.get('acc')", "v1"),
        (TF + VAL_ACC + "model.fit(x, workers=2)\ntf.GradientTape()", "keras_2"),
        (KERAS + VAL_ACC, "keras_2_2"),
        (KERAS + "keras.optimizers.Adam(lr=1)", "keras_2_2"),
        (KERAS + "keras.backend.mean(x)", "keras_2_2"),
        (KERAS + "import tensorflow as tf\ntf.Session()", "keras_2_2"),
        (KERAS + "model.fit_generator(x)\nkeras.optimizers.Adam(learning_rate=1)", "keras_2"),
        (KERAS + "model.fit_generator(x)\nf(monitor='accuracy')", "keras_2"),
        (KERAS + "model.fit_generator(x)\nkeras.utils.load_img(x)", "keras_2"),
        (KERAS + "keras.preprocessing.text\nmodel.fit(x, steps_per_epoch=1)", "keras_2"),
        (KERAS + "from tensorflow.keras.optimizers import Adam\nAdam(lr=1)", "keras_2"),
        (KERAS + "import tensorflow as tf\ntf.Session()\nkeras.metrics.AUC()", "v1"),
    ],
)
def test_names_arguments_and_keys(project, code, option):
    assert project(code).option == option


@pytest.mark.parametrize(
    "code",
    [
        TF + ACCURACY + "model.fit(x).history['accuracy']",
        TF + ACCURACY + "loss, acc = model.evaluate(x)\nprint({'val_acc': acc}, scores['acc'])",
        TF + "model.compile(metrics=['acc'])\nmodel.fit(x).history['val_acc']",
        TF + VAL_ACC + "model.fit(x).history['val_accuracy']",
        TF + "model.save_weights('a.weights.h5')\nkeras.callbacks.ModelCheckpoint('a.h5')",
        TF + "keras.layers.LSTM(1, stateful=True).reset_states()",
        TF + "keras.backend.mean(x)\nkeras.preprocessing.image.ImageDataGenerator()",
        TF + "keras.optimizers.AdamW(weight_decay=1)",
        TF + INPUT + "keras.layers.Lambda(lambda x: tf.abs(x))(x)",
        TF + INPUT + "tf.zeros(x.shape[1:])\ntf.is_tensor(x)\nx = data\ntf.abs(x)",
        TF + INPUT + "[tf.abs(x) for x in data]\nfor x in data:\n  tf.abs(x)",
        TF + "class Trainer:\n  def fit(self, workers): pass\nTrainer().fit(workers=2)",
        KERAS + "keras.ops.abs(x)\nother.fit(x, workers=2)",
        "import torch\ntorch.optim.Adam(lr=1)\ntrainer.fit(x, workers=2)\n" + VAL_ACC,
        "import tensorflow as tf\ntf.compat.v1.disable_eager_execution()",
    ],
)
def test_a_program_that_works_on_keras_3_is_left_alone(project, code):
    assert project(code)[:2] == (None, "")


@pytest.mark.parametrize(
    "code, listed, option",
    [
        (TF, "tensorflow-gpu==1.14.0", "v1"),
        (TF + "tf.GradientTape()", "tensorflow==1.14.0", "keras_2"),
        (TF, "tensorflow==2.2.0\nKeras==2.2.4", "keras_2"),
        (TF, "tensorflow>=2.0,<2.11", "keras_2"),
        (TF, "tensorflow==2.1.0rc1", "keras_2"),
        (TF, "tensorflow<2.16", "keras_2_11"),
        (TF + "keras.optimizers.Adam(lr=1)", "tensorflow==2.15.0", "keras_2"),
        (TF + VAL_ACC, "tensorflow==2.4.1", "keras_2"),
        (TF, "tensorflow>=2.2", None),
        (TF, "tensorflow~=2.2", None),
        (TF, "tensorflow-datasets==1.3.0\n# tensorflow==2.2.0", None),
        (TF, "tensorflow==2.2.0; python_version < '3'\ntensorflow; python_version > '3'", None),
        (TF + VAL_ACC, "tensorflow>=2.16", None),
        (TF + "keras.optimizers.Adam(lr=1)", "tensorflow==2.18.0", "keras_2"),
        (TF + "tf.Session()", "tensorflow==2.18.0", "v1"),
        (KERAS, "Keras==2.2.4\ntensorflow==2.9.3", "keras_2_2"),
        (KERAS, "keras\ntensorflow<2", "keras_2_2"),
        (KERAS, "keras==2.3.1", "keras_2"),
        (KERAS + "keras.optimizers.Adam(lr=1)", "keras==2.4.3", "keras_2"),
        (KERAS, "keras>=3\ntensorflow==2.15.0", None),
        (KERAS + "from keras import ops", "keras==2.2.4", None),
        ("from tensorflow.keras.datasets import mnist", "tensorflow==1.15.0", None),
    ],
)
def test_requirements_come_before_names(project, code, listed, option):
    assert project({"train.py": code, "requirements.txt": listed}).option == option


def test_the_nearest_requirements_within_the_project_count(project, tmp_path, monkeypatch):
    files = {"requirements.txt": "tensorflow==2.2.0", "a/train.py": TF, "b/train.py": TF}
    files["b/requirements.txt"] = "tensorflow>=2.10"
    expected = ("keras_2", "requirements.txt asks for tensorflow==2.2.0")
    assert project(files, words=["a/train.py"])[:2] == expected
    assert project({}, words=["b/train.py"]).option is None
    (tmp_path / "a" / ".git").mkdir()
    assert project({}, words=["a/train.py"]).option is None


def git(*words, day="2026-01-01"):
    who = {
        f"GIT_{role}_{key}": "a@b" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")
    }
    env = {**os.environ, **who, "GIT_AUTHOR_DATE": f"{day}T12:00:00Z"}
    subprocess.run(["git", *words], env={**env, "GIT_CONFIG_GLOBAL": os.devnull}, check=True)


@pytest.fixture
def commit(project):
    git("init", "-q")

    def commit(files, day, **options):
        project(files, **options)
        git("add", ".")
        git("commit", "-qm", "A change", day=day)
        return project({}, **options)

    return commit


@pytest.mark.parametrize(
    "code, day, version, option",
    [
        (KERAS, "2018-06-01", "2.22.0", "keras_2_2"),
        (KERAS, "2021-06-01", "2.22.0", "keras_2"),
        (KERAS, "2024-01-01", "2.22.0", None),
        (KERAS, "1980-01-01", "2.22.0", None),
        (KERAS + "keras.ops.abs(x)", "2021-06-01", "2.22.0", None),
        (KERAS + "model.fit_generator(x)", "2021-06-01", "2.22.0", "keras_2"),
        (KERAS + "model.fit_generator(x)", "2025-06-01", "2.22.0", "keras_2_2"),
        (KERAS + "import keras.layers.core", "2021-06-01", "2.22.0", "keras_2_2"),
        (TF, "2018-06-01", "2.22.0", "v1"),
        ("from tensorflow.python.keras.models import Model", "2018-06-01", "2.22.0", "v1"),
        (TF, "2019-06-01", "2.22.0", "keras_2"),
        (TF, "2024-01-01", "2.22.0", "keras_2_11"),
        (TF, "2024-06-01", "2.22.0", None),
        (TF, "2021-06-01", "2.15.1", "keras_2"),
        (TF, "2023-06-01", "2.15.1", None),
        (TF, "2021-06-01", "2.8.4", None),
    ],
)
def test_the_date_comes_last(commit, code, day, version, option):
    assert commit(code, day, version=version).option == option


@pytest.mark.parametrize(
    "code, listed, day, version, option, is_in_doubt",
    [
        (CANNED, "tensorflow==1.12.0", "2021-06-01", "2.22.0", "v1", False),
        (CANNED, "tensorflow==1.12.0", "2021-06-01", "2.15.1", "v1", False),
        (CANNED, "tensorflow==2.2.0", "2018-06-01", "2.22.0", "keras_2", False),
        (CANNED + "tf.losses.Reduction.MEAN", "", "2026-01-01", "2.15.1", "v1", False),
        (CANNED + "tf.estimator.inputs", "", "2026-01-01", "2.22.0", "v1", False),
        (CANNED, "", "2018-06-01", "2.22.0", "v1", False),
        (CANNED, "", "2021-06-01", "2.22.0", "keras_2", False),
        (CANNED + "tf.estimator.RegressionHead()", "", "2018-06-01", "2.22.0", "keras_2", False),
        (CANNED + "tf.GradientTape()", "", "2018-06-01", "2.22.0", "keras_2", False),
        (CANNED, "", "2019-06-01", "2.22.0", "keras_2", True),
        (CANNED, "tensorflow", "2026-01-01", "2.22.0", "keras_2", True),
        (CANNED, "tensorflow", "2026-01-01", "2.15.1", None, False),
    ],
)
def test_a_canned_estimator_gets_the_defaults_of_its_day(
    commit, code, listed, day, version, option, is_in_doubt
):
    decision = commit({"train.py": code, "requirements.txt": listed}, day, version=version)
    assert (decision.option, bool(decision.doubt)) == (option, is_in_doubt)


def test_only_the_date_of_the_programs_models_counts(commit, project):
    commit({"train.py": "import net\nRATE = 1", "net.py": TF + "SIZE = 1\n"}, "2021-06-01")
    old = ("keras_2", "its code was last changed on 2021-06-01")
    assert (
        commit({"README.md": "New", "other.py": TF, "train.py": "import net"}, "2026-01-01")[:2]
        == old
    )
    assert project({"net.py": TF + "SIZE = 2\n"})[:2] == old
    assert project({"net.py": TF + "keras.layers.Dense(1)\n"}).option is None
    assert project({"new.py": TF}, words=["new.py"]).option is None


@pytest.mark.parametrize("day, option", [("2023-06-01", "keras_2"), ("2026-01-01", None)])
def test_a_shallow_clone_tells_only_how_new_the_code_can_be(commit, project, tmp_path, day, option):
    commit(TF, "2021-06-01")
    commit({"README.md": "New"}, day)
    git("clone", "-q", "--depth=1", tmp_path.as_uri(), "clone")
    assert project({}, words=["clone/train.py"]).option == option


@pytest.mark.parametrize(
    "code, wishes, option",
    [
        (KERAS + VAL_ACC, {"keras": "keras_3"}, "keras_3"),
        (KERAS + VAL_ACC, {"keras": "keras_2"}, "keras_2"),
        (KERAS + VAL_ACC, {"v1": False}, "keras_2"),
        (KERAS + "keras.ops", {"keras": "keras_2"}, "keras_2"),
        (
            TF + "keras.optimizers.legacy\nkeras.optimizers.Lion()",
            {"keras": "keras_2"},
            "keras_2_11",
        ),
        (TF + VAL_ACC, {"keras": "keras_2"}, "v1"),
        (KERAS, {"v1": True}, "keras_2_2"),
        (KERAS, {"v1": True, "keras": "keras_2"}, "v1"),
        (TF, {"v1": True}, "v1"),
    ],
)
def test_the_users_wish_comes_first(project, code, wishes, option):
    assert project(code, **wishes).option == option


def test_a_modern_program_is_hardly_parsed(project, monkeypatch):
    parsed, parse = [], ast.parse
    monkeypatch.setattr(ast, "parse", lambda text, path: parsed.append(path) or parse(text, path))
    layer = KERAS + "keras.layers.LayerNormalization(dtype=keras.ops.mean(x).dtype)"
    files = {f"m{number}.py": layer for number in range(9)}
    assert project({**files, "train.py": "import " + ", ".join(n[:2] for n in files)})[:2] == (
        None,
        "",
    )
    assert len(parsed) == 1


@needs("posix")
@pytest.mark.parametrize(
    "code, options, words",
    [
        (KERAS + VAL_ACC, "", "warning: the program may train differently"),
        (KERAS + "model.fit_generator(x)", "keras_2", "note: Keras 2 is on"),
        (CANNED, "keras_2", "gets the defaults of TensorFlow 2"),
    ],
)
def test_without_its_keras_a_program_stays_in_eager_mode(project, tmp_path, code, options, words):
    project(code)
    report = ["sh", "-c", "echo $TFCOMPAT_SUMMARY_PATCH", "train.py"]
    env = {"PYTHONPATH": str(tmp_path / "site-packages")}
    process = command("run", "--", *report, cwd=tmp_path, env=env)
    assert process.stdout.strip() == options and words in process.stderr


@pytest.mark.parametrize("start, names", [(TF, [".fit(workers=)"]), ("import torch\n", [])])
def test_check_reports_a_method_only_beside_keras(project, start, names):
    project(start + "model.fit(x, workers=2)")
    assert [finding.name for finding in check("train.py").findings] == names


@needs("posix")
@pytest.mark.parametrize("is_installed", [False, True])
def test_a_child_is_told_to_use_keras_2_only_if_it_can_import_it(
    project, tmp_path, monkeypatch, is_installed
):
    project({"site-packages/tf_keras.py": ""} if is_installed else {})
    monkeypatch.setenv("TFCOMPAT_SUMMARY_CACHE", str(tmp_path))
    (tmp_path / "originals" / "tf-keras-2.22.0").mkdir(parents=True)
    report = ["sh", "-c", "printf %s $TF_USE_LEGACY_KERAS"]
    with patch(keras="2"):
        assert os.getenv("TF_USE_LEGACY_KERAS") == "1"
        seen = {subprocess.check_output(report, env=env) for env in (None, os.environ.copy())}
    assert seen == {b"1" if is_installed else b""}
    assert os.getenv("TF_USE_LEGACY_KERAS") is None


def test_patch_says_how_to_get_a_keras_2_that_is_missing(project):
    project("")
    with one_warning("gets Keras 3", "tfcompat-summary fetch"), patch(keras="2"):
        pass
