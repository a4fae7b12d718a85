"""The comparison with a reference passes for equal values, and for no others."""

import pytest
from helpers import needs
from originals.harness import Outcome, assert_same, on_reference

from tfcompat_summary import SummaryWriter

pytestmark = needs("references", "tf_keras")


@pytest.mark.parametrize("tf", ["1.15", "2.2"])
def test_a_reference_is_that_version_unpatched(tf):
    result = on_reference("version", tf=tf).result
    assert result == {"release": tf, "has_session": tf == "1.15", "is_patched": False}


def outcome(folder, tag="loss", step=1000, loss=1.0, weights=(1, 2), printed="[1.0]"):
    with SummaryWriter(folder / "run") as writer:
        writer.add_scalar(tag, loss, step)
        writer.add_histogram("weights", weights, step)
    return Outcome(folder, f'RESULT {{"outputs": {printed}}}', "")


@pytest.mark.parametrize(
    "change",
    [
        {"tag": "cost"},
        {"step": 1001},
        {"loss": 1.02},
        {"weights": (1, 3)},
        {"printed": "[1.02]"},
        {"printed": "[NaN]"},
        {"printed": "[1.0, 1.0]"},
    ],
    ids=str,
)
def test_each_kind_of_difference_fails(tmp_path, change):
    expected = outcome(tmp_path / "expected")
    assert_same(outcome(tmp_path / "close", loss=1.005), expected, rtol=0.01)
    with pytest.raises(AssertionError, match="differ"):
        assert_same(outcome(tmp_path / "changed", **change), expected, rtol=0.01)
