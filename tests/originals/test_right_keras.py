"""Programs for `tf.keras` get the Keras of their day, with no flag, and train as they did."""

from helpers import needs
from originals.harness import assert_same, on_reference, under_run

pytestmark = needs("references")


def test_a_program_of_tensorflow_2_2(tmp_path):
    found = under_run("tf_2_2_model", tmp_path)
    assert_same(found, on_reference("tf_2_2_model", tf="2.2"), rtol=1e-4)
    assert found.notes[0].startswith("Keras 2 is on")


def test_a_program_of_tensorflow_1_and_its_checkpoint(tmp_path):
    expected = on_reference("tf_keras_1")
    found = under_run("tf_keras_1", tmp_path, expected.folder)
    assert_same(found, expected, rtol=1e-4)
    assert "uses history['acc']" in found.notes[0]
