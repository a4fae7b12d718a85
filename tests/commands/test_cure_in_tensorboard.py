"""The cure of `doctor` that only the real TensorBoard can try."""

import re

import board
import pytest
from helpers import needs

from tfcompat_summary import SummaryWriter


@needs("server", "posix")
@pytest.mark.parametrize("choice", [0, 1])
def test_the_flags_for_files_that_are_written_at_the_same_time(cli, tmp_path, run, choice):
    with SummaryWriter(run, backend="python") as first:
        first.add_scalar("x", 0, 0)
        with SummaryWriter(tmp_path / "other", backend="python") as second:
            second.add_scalar("y", 0, 0)
        next((tmp_path / "other").iterdir()).rename(run / "events.out.tfevents.9999999999")
        flag = re.findall(r"--\w+=true", cli("doctor", run, status=1).out)[choice]
        with board.serving(run, "python", flag) as served:
            board.eventually(lambda: served.steps(".", "y"), [0])
            first.add_scalar("x", 0, 1)
            board.eventually(lambda: served.steps(".", "x"), [0, 1])
