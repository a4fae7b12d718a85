"""Programs for Keras 2.2 give, on TensorFlow 2, the values that they give on 1.15."""

import json

from helpers import needs, warning_lines
from originals.harness import assert_same, on_reference, under_run

pytestmark = needs("references")

FLAGS = ["--keras", "2.2"]


def test_a_cnn_trains_as_it_did_and_loads_the_files_of_1_15(tmp_path):
    expected = on_reference("keras_2_2_cnn")
    found = under_run("keras_2_2_cnn", tmp_path, expected.folder)
    assert_same(found, expected, rtol=1e-4, atol=1e-5)
    assert warning_lines(found) == []


def test_an_rnn_trains_as_it_did(tmp_path):
    found = under_run("keras_2_2_rnn", tmp_path)
    assert_same(found, on_reference("keras_2_2_rnn"), rtol=1e-4)


@needs("tf_keras")
def test_its_rules_hold_whatever_back_end_keras_3_has_chosen(tmp_path):
    (tmp_path / "keras.json").write_text(json.dumps({"backend": "jax"}))
    found = under_run("keras_2_2_rules", tmp_path, flags=FLAGS, env={"KERAS_HOME": str(tmp_path)})
    assert_same(found, on_reference("keras_2_2_rules"), rtol=1e-5)
    (warning,) = warning_lines(found)
    assert "later.h5 was saved by Keras 2." in warning
    assert "try `--keras 2`" in found.notes[-1]


@needs("fallbacks")
def test_without_the_original_one_warning_names_the_command(tmp_path):
    program = tmp_path / "program.py"
    program.write_text("import keras\nimport keras as again\n")
    found = under_run(str(program), tmp_path, flags=FLAGS, originals=False)
    (warning,) = warning_lines(found)
    assert "values may differ" in warning and "tfcompat-summary fetch" in warning
    assert "program.py:1" in warning
