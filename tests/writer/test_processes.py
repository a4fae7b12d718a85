"""The writer's promises, tested with real processes on every back end."""

import json
import os

import cell
import judge
import pytest
from helpers import KILLED, after_tensorflow, needs, warning_lines

pytestmark = needs("distinct-tensorflow")

SCENARIOS = os.path.join(os.path.dirname(__file__), "scenarios.py")
# After any eager op, TensorFlow before 2.4 hangs in a forked child's exit, writer or no writer.
EXIT_AFTER_FORK = [b for b in cell.BACKENDS if b != "tf2-summary" or cell.TF_VERSION >= (2, 4)]


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    """Runs a scenario once, and returns its folder and its finished process."""
    played = {}

    def play(name, status=0, backends=cell.BACKENDS):
        if name not in played:
            folder = tmp_path_factory.mktemp(name)
            process = after_tensorflow(SCENARIOS, name, *backends, cwd=folder, status=status)
            played[name] = folder, process
        return played[name]

    return play


def series(count):
    return [(step, step) for step in range(count)]


def test_sigkill_loses_nothing(play, backend):
    folder, _ = play("kill", KILLED)
    assert judge.scalars(folder / backend) == {"x": series(105)}


def test_exit_empties_buffers_and_names_unused_writers(play, backend):
    folder, process = play("exit_without_close")
    assert judge.scalars(folder / backend) == {"x": series(5)}
    assert len(warning_lines(process)) == len(cell.BACKENDS)
    assert f"unused-{backend} ends with nothing written" in process.stderr


def test_a_writer_may_be_collected_in_any_thread(play, backend):
    folder, process = play("collected_in_other_threads")
    found = {tag: sorted(points) for tag, points in judge.scalars(folder / backend).items()}
    assert found == {"x": series(2), "forgotten": series(2)}
    assert warning_lines(process) == []


@needs("posix")
def test_forked_children_use_their_parents_writer(play, backend):
    folder, process = play("fork")
    children = {f"child{n}": series(20) for n in range(4)}
    assert judge.scalars(folder / backend) == {"parent": series(501), **children}
    assert judge.scalars(folder / f"buffered-{backend}") == {"parent": series(3), **children}
    assert judge.scalars(folder / f"silent-{backend}") == children
    assert warning_lines(process) == []


@needs("posix")
@pytest.mark.parametrize("backend", EXIT_AFTER_FORK)
def test_a_forked_childs_exit_duplicates_nothing(play, backend):
    folder, process = play("fork_and_exit", backends=EXIT_AFTER_FORK)
    for run in (backend, f"buffered-{backend}"):
        assert judge.scalars(folder / run) == {"parent": series(4), "child": series(3)}
    assert warning_lines(process) == []


def test_a_spawned_child_gets_a_working_copy(play, backend):
    folder, _ = play("spawn")
    assert judge.scalars(folder / backend) == {"parent": series(2), "child": series(3)}


@needs("posix")
def test_four_processes_make_one_folder_together(play, backend):
    folder, _ = play("race")
    assert len(judge.files(folder / backend)) == 4
    assert judge.scalars(folder / backend) == {f"p{n}": series(10) for n in range(4)}


@needs("posix")
def test_a_full_disk_raises_and_costs_only_that_call(play, backend):
    folder, process = play("full_disk")
    errors = json.loads(process.stdout)[backend]
    assert len(errors) == 5 and all(str(folder) in error for error in errors)
    assert [point[:2] for point in judge.points(folder / backend)] == [("x", n) for n in range(5)]
    assert len(judge.files(folder / backend)) == 3
    assert judge.scalars(folder / f"buffered-{backend}") == {"x": series(50)}
