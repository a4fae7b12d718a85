"""`tf.contrib` from the wheel of TensorFlow 1.15."""

import gzip

from helpers import needs, script
from originals.harness import HERE, assert_same, on_reference, under_run, with_originals

pytestmark = needs("references")


def test_attention_trains_as_on_1_15_and_restores_its_checkpoint(tmp_path):
    expected = on_reference("attention")
    assert_same(under_run("attention", tmp_path, expected.folder), expected, rtol=1e-4, atol=1e-6)


def test_slim_the_compiled_ops_and_the_loaders_give_1_15s_values(tmp_path):
    expected = on_reference("contrib_parts")
    assert_same(under_run("contrib_parts", tmp_path), expected, rtol=1e-4, atol=1e-6)


MODERN = """
import importlib
import tensorflow as tf
from tensorflow.python.framework import ops
from tensorflow.python.util import nest

def finds():
    try:
        return importlib.import_module("tensorflow.contrib.seq2seq.python.ops.helper")
    except ImportError:
        return hasattr(tf, "contrib") or hasattr(ops, "RegisterShape")
"""
OLD = """
import sys
import pytest, tfcompat_summary

tfcompat_summary.patch()
import modern
import tensorflow as tf

names = set(vars(modern.nest))
import tensorflow.contrib.seq2seq.python.ops.helper as helper
from tensorflow.contrib.framework import get_name_scope
from tensorflow.contrib.resampler import resampler
from tensorflow.examples.tutorials.mnist import input_data

assert helper.Helper is tf.contrib.seq2seq.Helper and tf.executing_eagerly()
assert not modern.finds() and names <= set(vars(modern.nest))

with pytest.raises(NotImplementedError, match="resampler is a compiled op .*run --tf"):
    resampler([[[[1.0]]]], [[0.0, 0.0]])
with pytest.raises(ImportError, match="contrib.rnn.Absent is gone.*run --tf"):
    from tensorflow.contrib.rnn import Absent

assert tf.contrib.summary.scalar.__code__.co_filename.endswith("contrib_summary.py")
assert "shims" in tf.contrib.tensorboard.plugins.projector.visualize_embeddings.__module__

words = tf.contrib.learn.preprocessing.VocabularyProcessor.restore(sys.argv[1])
assert list(words.reverse([[1, 2, 4, 0]])) == ["to be not <UNK>"]

test = input_data.read_data_sets("unpacked", validation_size=1).test
assert type(test).__module__.startswith("tensorflow.") and test.labels.tolist() == [7, 8]

tfcompat_summary.unpatch()
assert not [name for name in sys.modules if name.startswith("tensorflow.contrib")]
"""


@needs("tf_keras")
def test_only_old_code_finds_it_and_it_leaves_what_is_ours(tmp_path):
    (tmp_path / "modern.py").write_text(MODERN)
    (tmp_path / "unpacked").mkdir()
    for part in ("train", "t10k"):
        images = bytes([0, 0, 8, 3, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 1, 5, 6])
        (tmp_path / "unpacked" / f"{part}-images-idx3-ubyte").write_bytes(images)
        labels = gzip.compress(bytes([0, 0, 8, 1, 0, 0, 0, 2, 7, 8]))
        (tmp_path / "unpacked" / f"{part}-labels-idx1-ubyte.gz").write_bytes(labels)
    released = HERE.parent / "released" / "pickles_2" / "vocabulary.pickle"
    script(OLD, released, cwd=tmp_path, env=with_originals())
