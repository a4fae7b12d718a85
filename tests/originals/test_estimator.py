"""The real Estimator, tensorflow-addons, and the private modules that programs import."""

import re
import textwrap

import numpy as np
import pytest
from helpers import needs, script
from originals.harness import assert_same, on_reference, under_run

pytestmark = needs("references")

ADDONS = """
import importlib.util, json, sys

try:
    import tensorflow_addons
    is_found_by_try = True
except ImportError:
    is_found_by_try = False
is_found_by_spec = importlib.util.find_spec("tensorflow_addons").origin

import typeguard
import tensorflow as tf
import tensorflow_addons as tfa
from tensorflow_addons.losses import sigmoid_focal_crossentropy

images = tf.reshape(tf.range(12.0) ** 2, [1, 2, 3, 2])
weight = tf.Variable(2.0)
tfa.optimizers.AdamW(0.1, learning_rate=0.5).apply_gradients([(tf.constant(3.0), weight)])
try:
    tfa.image.connected_components(images[..., 0] > 4)
except tf.errors.NotFoundError as error:
    compiled = error.message
print("RESULT", json.dumps({
    "optional": [is_found_by_try, is_found_by_spec],
    "typeguard": [typeguard.OWNER, sys.modules["typeguard"].OWNER],
    "normed": tfa.layers.InstanceNormalization()(images).numpy().tolist(),
    "focal": float(sigmoid_focal_crossentropy([[1.0]], [[0.8]])[0]),
    "weight": float(weight),
    "beams": tfa.seq2seq.gather_tree([[[1, 2]], [[3, 4]]], [[[0, 0]], [[1, 0]]], [2], 9)
        .numpy().tolist(),
    "compiled": compiled,
}))
"""


def test_estimators_train_as_on_1_15_and_pick_up_its_model_dirs(tmp_path):
    expected = on_reference("estimator")
    found = under_run("estimator", tmp_path, expected.folder)
    assert_same(found, expected, rtol=1e-4, atol=1e-6, ignore=["/sec$"])
    # Only our writer ends a file's name with its process and a random part.
    names = [file.name for file in tmp_path.rglob("*tfevents*")]
    assert len(names) == 6 and all(re.search(r"\.\d+\.[0-9a-f]{8}$", name) for name in names)


@needs("tf_keras")
def test_a_canned_estimator_of_version_2_trains_as_on_2_2(tmp_path):
    expected = on_reference("estimator_tf2", tf="2.2")
    assert_same(under_run("estimator_tf2", tmp_path), expected, rtol=1e-5, ignore=["/sec$"])


def test_private_imports_give_one_keras_and_the_values_of_1_15(tmp_path):
    expected = on_reference("private_imports")
    assert_same(under_run("private_imports", tmp_path, expected.folder), expected, rtol=1e-5)


@pytest.fixture(scope="module")
def addons(tmp_path_factory):
    """What a program sees whose installed addons cannot import, beside a typeguard of its own."""
    folder = tmp_path_factory.mktemp("addons")
    (folder / "tensorflow_addons.py").write_text("import keras_of_its_day")
    (folder / "typeguard.py").write_text("OWNER = 'user'")
    (folder / "train.py").write_text(ADDONS)
    return folder, under_run(str(folder / "train.py"), folder).result


def test_addons_computes_what_its_formulas_say(addons):
    _, result = addons
    images = (np.arange(12.0) ** 2).reshape(1, 2, 3, 2)
    normed = (images - images.mean((1, 2))) / np.sqrt(images.var((1, 2)) + 1e-3)
    np.testing.assert_allclose(result["normed"], normed, rtol=1e-5)
    assert result["focal"] == pytest.approx(0.25 * 0.2**2 * -np.log(0.8), rel=1e-4)
    assert result["weight"] == pytest.approx(2 * (1 - 0.1) - 0.5, rel=1e-4)


def test_a_compiled_op_of_addons_has_a_twin_or_names_the_way_out(addons):
    _, result = addons
    assert result["beams"] == [[[2, 1]], [[3, 4]]]
    assert "run --tf 2.15" in result["compiled"]


def test_addons_hides_nothing_and_serves_no_optional_import(addons):
    folder, result = addons
    assert result["optional"] == [False, str(folder / "tensorflow_addons.py")]
    assert result["typeguard"] == ["user", "user"]


@needs("tf_keras")
def test_modern_code_finds_no_estimator_and_old_code_is_told_to_fetch_it(tmp_path):
    (tmp_path / "modern.py").write_text(
        "import tensorflow as tf\n"
        "print(hasattr(tf, 'estimator'), hasattr(tf.compat.v1, 'estimator'))\n"
        "assert not hasattr(tf.data.experimental, 'StatsAggregator')"
    )
    code = """
        from concurrent.futures import ThreadPoolExecutor
        import tfcompat_summary
        tfcompat_summary.patch(keras="2")
        import modern, tensorflow as tf
        for use in ["tf.estimator", "tf.compat.v1.estimator", "import tensorflow_estimator",
                    "import tensorflow_addons"]:
            # A `try` would make the import an optional one.
            error = ThreadPoolExecutor().submit(exec, use, globals()).exception()
            print(use, "tfcompat-summary fetch" in str(error))
    """
    first, *others = script(textwrap.dedent(code), cwd=tmp_path).stdout.splitlines()
    assert first == "False False"
    assert [line.rpartition(" ")[2] for line in others] == ["True"] * 4, others
