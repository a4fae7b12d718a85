"""The programs of tests/legacy/whole_programs give TensorFlow 1.15's values."""

import gzip
import random
import struct
from pathlib import Path

import pytest
from helpers import needs
from originals.harness import assert_same, on_reference, under_run

pytestmark = needs("references")

FOLDER = Path(__file__).resolve().parents[1] / "legacy" / "whole_programs"


def write_random_digits(folder):
    (folder / "data").mkdir()
    pixels = bytes(random.Random(0).choices(range(256), k=6 * 784))
    files = {
        "images-idx3": struct.pack(">4I", 0x803, 6, 28, 28) + pixels,
        "labels-idx1": struct.pack(">2I", 0x801, 6) + bytes(range(6)),
    }
    for part in ("train", "t10k"):
        for kind, data in files.items():
            (folder / "data" / f"{part}-{kind}-ubyte.gz").write_bytes(gzip.compress(data))


def test_contribs_models(tmp_path):
    program = FOLDER / "contrib_models.py"
    write_random_digits(tmp_path)
    expected = on_reference(program, prepare=write_random_digits)
    assert_same(under_run(program, tmp_path), expected, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("name", ["keras_callback", "keras_in_graph_mode"])
def test_a_keras_program(tmp_path, name):
    program = FOLDER / f"{name}.py"
    assert_same(under_run(program, tmp_path), on_reference(program), rtol=1e-4, atol=1e-5)


def test_stable_baselines_trains_ppo2_and_dqn_with_nothing_fetched(tmp_path):
    found = under_run(FOLDER / "ppo2.py", tmp_path, originals=False)
    (note,) = found.notes
    assert "because stable_baselines" in note
    assert_same(found, on_reference(FOLDER / "ppo2.py"), rtol=1e-4, atol=1e-5)
