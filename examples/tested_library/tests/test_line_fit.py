import pytest
import tensorflow as tf
from line_fit import fit

XS, YS = [-1, 1], [-1, 3]


def test_each_step_is_logged(summary_logs, summary_backend):
    fit(XS, YS, summary_logs, steps=3)
    summary_logs.assert_logged("loss", steps=range(3))
    assert summary_logs.values("loss")[0] == 5


def test_the_line_is_found(summary_logs):
    fit(XS, YS, summary_logs)
    summary_logs.assert_logged("line", kind="text", values=["y = 2.0 x + 1.0"])


@pytest.mark.tf_version(">=2")
def test_the_model_works_eagerly(summary_logs):
    model = fit(XS, YS, summary_logs)
    assert model(tf.constant([[3.0]])).numpy().item() == pytest.approx(7)
