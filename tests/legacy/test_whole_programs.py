"""Whole programs write, under `run` with no flag, what they write on TensorFlow 1.15.

Each expectation is written once. The cell with 1.15 and Keras 2.2.4 is held to it unpatched.
"""

import gzip
import os
import struct

import cell
import judge
import pytest
from helpers import after_tensorflow, command, needs, warning_lines

FOLDER = os.path.join(os.path.dirname(__file__), "whole_programs")
EPOCHS = [0, 1]
METRICS = dict.fromkeys(["acc", "loss", "val_acc", "val_loss"], EPOCHS)


def play(name, folder, *arguments, notes=(), **options):
    """`notes` has some words of each note that `run` must give."""
    program = os.path.join(FOLDER, f"{name}.py")
    if "tf1" in cell.FEATURES:
        return after_tensorflow(program, *arguments, cwd=folder)
    process = command("run", program, *arguments, cwd=folder, **options)
    lines = [line for line in process.stderr.splitlines() if "tfcompat-summary: note" in line]
    assert len(lines) == len(notes) and all(map(str.__contains__, lines, notes)), lines
    return process


def steps(folder):
    found = {}
    for point in judge.points(folder):
        found.setdefault(point.tag, set()).add(point.step)
    return {tag: sorted(numbers) for tag, numbers in found.items()}


def has_graph(folder):
    return any("graph_def" in event for event in judge.events(folder))


@needs("old-libraries")
@pytest.mark.parametrize("keras", ["default", pytest.param("tf-keras", marks=needs("tf_keras"))])
def test_keras_2_2s_callback(tmp_path, keras):
    env = {}
    if keras == "tf-keras":  # As a user gets it who has pointed the name `keras` there.
        (tmp_path / "sitecustomize.py").write_text(
            "import sys, tf_keras; sys.modules['keras'] = tf_keras\n"
            "sys.modules['keras.callbacks'] = tf_keras.callbacks"
        )
        env = {"TF_USE_LEGACY_KERAS": "1", "PYTHONPATH": str(tmp_path)}
    notes = [
        "TensorBoard is given batch_size, so it logs as Keras 2.2's callback did",
        "OwnWriter uses self._write_logs",
        "EachBatch uses self.writer",
        "TrainAndValidation makes a tf.summary.FileWriter",
        "Agent replaces set_model",
        "TensorBoard is asked for its writer",
    ]
    assert warning_lines(play("keras_callback", tmp_path, env=env, notes=notes)) == []
    assert steps(tmp_path / "agent") == {"loss": [20, 21]}
    assert steps(tmp_path / "training") == steps(tmp_path / "validation") == {"loss": EPOCHS}
    assert judge.scalars(tmp_path / "asked") == {"direct": [(7, 1)]}
    assert judge.scalars(tmp_path / "by_hand") == {"reward": [(5, 2)], "direct": [(6, 1)]}
    assert has_graph(tmp_path / "by_hand") and not has_graph(tmp_path / "each_batch")
    assert steps(tmp_path / "own_writer") == {"loss": [10, 11]}
    each_batch = {"batch_loss": [2, 4, 5, 7, 9, 10], "error": EPOCHS}
    assert steps(tmp_path / "each_batch") == {**METRICS, **each_batch}
    histograms = ["out/kernel_0", "out/bias_0", "out_out", "x_out"]
    assert steps(tmp_path / "old_arguments") == {
        **METRICS,
        **dict.fromkeys(["mAP", *histograms], EPOCHS),
    }
    by_samples = steps(tmp_path / "by_samples")
    assert (by_samples["loss"], by_samples["val_loss"]) == ([4, 5, 9, 10], [5, 10])
    assert not list(tmp_path.glob("*/train"))


@needs("fallbacks")
def test_keras_2_2s_modules_and_session(tmp_path):
    play("keras_in_graph_mode", tmp_path, notes=["graph mode and Keras 2.2 are on"])
    assert steps(tmp_path / "run") == {**METRICS, "lr": [1]}
    assert has_graph(tmp_path / "run")


@pytest.mark.parametrize(
    "place",
    [
        pytest.param("tensorflow", marks=needs("fallbacks")),
        pytest.param("none", marks=needs("no-tensorflow", "tensorboard")),
    ],
)
def test_the_small_names_need_no_graph_mode(tmp_path, place):
    process = play("small_names", tmp_path, "--folder=a/b", "rest")
    assert "writing to a/b" in process.stderr
    assert "allow_growth: true" in (tmp_path / "a" / "b" / "config.txt").read_text()
    assert judge.scalars(tmp_path / "a" / "b") == {"x": [(0, 1), (1, 1)]}


def write_mnist(folder, count):
    folder.mkdir()
    for part in ("train", "t10k"):
        images = struct.pack(">4I", 0x803, count, 28, 28) + b"\xff" * 784 * count
        labels = struct.pack(">2I", 0x801, count) + bytes(range(count))
        (folder / f"{part}-images-idx3-ubyte.gz").write_bytes(gzip.compress(images))
        (folder / f"{part}-labels-idx1-ubyte.gz").write_bytes(gzip.compress(labels))


@needs("fallbacks")
def test_contribs_models_on_the_tutorials_data(tmp_path):
    write_mnist(tmp_path / "data", 6)
    play("contrib_models", tmp_path, notes=["contrib_models.py:2 uses tf.contrib.slim"])
    tags = ["loss", "Conv/weights_1", "fully_connected/weights_1", "dense/kernel_1"]
    assert steps(tmp_path / "run") == {tag: [1, 2, 3] for tag in tags}


@needs("fallbacks", "tf2")
def test_moved_names_and_a_half_ported_logger(tmp_path):
    (warning,) = warning_lines(play("moved_and_half_ported", tmp_path))
    assert "'lost'" in warning and "always_record_summaries" in warning
    assert judge.scalars(tmp_path / "run") == {"width": [(3, 6)]}
    assert "custom_scalars__config__" in steps(tmp_path / "run")
