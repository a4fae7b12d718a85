"""A part of contrib_models.py, which saves a start of TensorFlow."""

import itertools

import numpy as np
import tensorflow as tf
from tensorflow.contrib import learn, legacy_seq2seq
from tensorflow.contrib.crf import crf_log_likelihood, viterbi_decode


def check_vocabulary():
    texts = ["b a, don't a", "HTMLPage WellKnown x-ray a b"]
    words = learn.preprocessing.VocabularyProcessor(5)
    rows = np.array(list(words.fit_transform(texts)))
    assert rows.tolist() == [[1, 2, 3, 2, 0], [4, 5, 6, 7, 8]] and len(words.vocabulary_) == 9
    assert list(words.reverse(rows[1:])) == ["HTML Page Well Known x-ray"]
    learn.preprocessing.VocabularyProcessor(3, min_frequency=1).fit(texts).save("words")
    common = learn.preprocessing.VocabularyProcessor.restore("words")
    assert next(common.transform(["b Page a"])).tolist() == [2, 0, 1]
    assert common.vocabulary_._mapping == {"<UNK>": 0, "a": 1, "b": 2}


def check_decoder(session):
    def cell(value, state):
        return value + state, state + tf.get_variable("step", initializer=1.0)

    inputs = [tf.constant(10.0), tf.constant(20.0), tf.constant(30.0)]
    plain = legacy_seq2seq.rnn_decoder(inputs, 0.0, cell)
    looped = legacy_seq2seq.rnn_decoder(inputs, 0.0, cell, lambda last, i: last * i, "looped")
    assert [v.op.name for v in tf.global_variables()] == ["rnn_decoder/step", "looped/step"]
    session.run(tf.global_variables_initializer())
    assert session.run([plain, looped]) == [([10, 21, 32], 3), ([10, 11, 24], 3)]

    steps = [tf.log([[0.5, 0.5], [0.25, 0.75]])] * 2, [tf.constant([0, 0]), tf.constant([1, 1])]
    weights = [tf.constant([1.0, 2.0]), tf.constant([1.0, 0.0])]
    means = legacy_seq2seq.sequence_loss_by_example(*steps, weights)
    assert np.allclose(session.run(means), np.log([2, 4]))
    total = legacy_seq2seq.sequence_loss(*steps, weights, average_across_timesteps=False)
    assert np.isclose(session.run(total), np.log(8))


def check_crf(session):
    """Holds it to the sum over every path."""
    scores = np.random.RandomState(0).randn(4, 4, 3).astype("float32")
    tags, lengths = np.array([[2, 0, 1, 1]] * 4, "int32"), np.array([4, 2, 1, 0], "int32")
    inputs = tf.placeholder(tf.float32, [None, None, 3])
    given = tf.placeholder_with_default(tags, [None, None])
    likelihood, variable = crf_log_likelihood(inputs, given, tf.constant(lengths))
    assert variable.op.name == "transitions"
    session.run(variable.initializer)
    gradient = tf.gradients(likelihood, inputs)[0]
    found, moves, slopes = session.run([likelihood, variable, gradient], {inputs: scores})
    assert found[3] == 0 and slopes[1, :2].all() and not slopes[1, 2:].any()
    for rows, length, value in zip(scores, lengths[:3], found):
        paths = {
            path: rows[range(length), path].sum() + sum(map(moves.item, path, path[1:]))
            for path in itertools.product(range(3), repeat=length)
        }
        every_path = np.logaddexp.reduce(list(paths.values()))
        assert np.isclose(value, paths[tuple(tags[0, :length])] - every_path, atol=1e-5)
        path, score = viterbi_decode(rows[:length], moves)
        assert tuple(path) == max(paths, key=paths.get) and np.isclose(score, max(paths.values()))


def check():
    check_vocabulary()
    with tf.Graph().as_default(), tf.Session() as session:
        check_decoder(session)
        check_crf(session)
