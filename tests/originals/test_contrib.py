"""`tf.contrib` from the wheel of TensorFlow 1.15."""

from helpers import needs
from originals.harness import assert_same, on_reference, under_run

pytestmark = needs("references")


def test_attention_trains_as_on_1_15_and_restores_its_checkpoint(tmp_path):
    expected = on_reference("attention")
    assert_same(under_run("attention", tmp_path, expected.folder), expected, rtol=1e-4, atol=1e-6)


def test_slim_the_compiled_ops_and_the_loaders_give_1_15s_values(tmp_path):
    expected = on_reference("contrib_parts")
    assert_same(under_run("contrib_parts", tmp_path), expected, rtol=1e-4, atol=1e-6)
