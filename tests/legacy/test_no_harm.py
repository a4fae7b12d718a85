"""Programs that work without the patch print and write the same with it."""

import os

import judge
import pytest
from helpers import command, needs, python, warning_lines

FOLDER = os.path.join(os.path.dirname(__file__), "ordinary_programs")


def contents(folder):
    """What each file holds. Event files go by their folder, and without their times."""
    found = {}
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        if "tfevents" in path.name:
            points = [point._replace(wall_time=0) for point in judge.points(path.parent)]
            found[str(path.parent.relative_to(folder))] = points
        else:
            found[str(path.relative_to(folder))] = path.read_bytes()
    return found


@pytest.mark.parametrize(
    "name, files",
    [
        pytest.param("for_tensorflow", 6, marks=needs("ordinary-programs")),
        pytest.param("for_torch", 3, marks=needs("torch", "tensorboardX")),
    ],
)
def test_the_same_output_and_files(tmp_path, name, files):
    program = os.path.join(FOLDER, name, "main.py")
    for side in ("plain", "patched"):
        (tmp_path / side).mkdir()
    env = {"PYTHONDONTWRITEBYTECODE": "1"}
    plain = python(program, cwd=tmp_path / "plain", env=env)
    patched = command("run", program, cwd=tmp_path / "patched", env=env)

    assert patched.stdout == plain.stdout and "tfcompat-summary: note" not in patched.stderr
    expected = contents(tmp_path / "plain")
    assert contents(tmp_path / "patched") == expected and sum(map(bool, expected.values())) == files
    # The one thing that the patch adds is a warning of a hook that Keras never calls.
    uncalled = name == "for_tensorflow" and "on_batch_end" not in plain.stdout
    warnings = ["Board.on_batch_end will never be called" in w for w in warning_lines(patched)]
    assert warnings == [True] * uncalled
