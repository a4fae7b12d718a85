"""The `summary` functions, in every cell."""

import io
import threading
import wave

import judge
import pytest
from helpers import needs, one_warning, script, warning_lines

from tfcompat_summary import SummaryWriter, read_events, summary
from tfcompat_summary.writer.defaults import current


@pytest.fixture(autouse=True)
def fresh_defaults():
    yield
    vars(current).clear()


def test_steps_come_from_the_call_then_the_block_then_set_step(writer, run):
    summary.experimental.set_step(1)
    with writer.as_default() as entered:
        assert entered is writer and summary.scalar("x", 0.5) is True
        with writer.as_default(step=4):
            summary.scalar("x", 1.5)
            summary.scalar("x", 2.5, 7)
            assert summary.experimental.get_step() == 4
        summary.text("note", "hi", description="*why*")
        summary.flush()
    assert judge.scalars(run) == {"x": [(1, 0.5), (4, 1.5), (7, 2.5)]}
    assert judge.texts(run) == {"note": [(1, "hi")]}
    assert judge.points(run, "note")[0].value["metadata"]["summary_description"] == "*why*"


def test_a_missing_step_is_an_error_as_in_tensorflow(writer, run):
    with writer.as_default():
        with pytest.raises(ValueError, match="'x': no step"):
            summary.scalar("x", 1)
        with writer.use_metadata(global_step=3):
            summary.scalar("x", 1, description="text")
    assert judge.scalars(run) == {"x": [(3, 1)]}


def test_blocks_nest_and_end_with_an_exception(tmp_path):
    summary.create_file_writer(tmp_path / "outer", filename_suffix=".v2").set_as_default(step=2)
    with pytest.raises(KeyError), SummaryWriter(tmp_path / "inner").as_default(5):
        summary.scalar("x", 1)
        raise KeyError
    summary.scalar("x", 2)
    assert judge.scalars(tmp_path / "inner") == {"x": [(5, 1)]}
    assert judge.scalars(tmp_path / "outer") == {"x": [(2, 2)]}
    assert judge.files(tmp_path / "outer")[0].endswith(".v2")


def test_a_block_that_is_entered_by_hand_stays_open(run):
    summary.create_file_writer(run).as_default().__enter__()
    assert summary.scalar("x", 1, step=0) is True


def test_each_thread_has_its_own_default(tmp_path):
    both_inside = threading.Barrier(2)

    def work(number):
        with summary.create_file_writer(tmp_path / str(number)).as_default(step=number):
            both_inside.wait(30)
            summary.scalar("x", number)
            both_inside.wait(30)

    thread = threading.Thread(target=work, args=[1])
    thread.start()
    work(2)
    thread.join()
    for number in (1, 2):
        assert judge.scalars(tmp_path / str(number)) == {"x": [(number, number)]}


def test_record_if(writer, run):
    assert summary.should_record_summaries() is False
    with writer.as_default(), summary.record_if(lambda: step % 2 == 0):
        for step in range(4):
            assert summary.should_record_summaries() is (step % 2 == 0)
            assert summary.scalar("x", step, step) is (step % 2 == 0)
        with summary.record_if(True):
            summary.scalar("y", 1, 0)
    assert judge.scalars(run) == {"x": [(0, 0), (2, 2)], "y": [(0, 1)]}


def test_without_a_default_writer_it_warns_once(tmp_path):
    code = """
        from tfcompat_summary import summary
        with summary.create_noop_writer().as_default():
            assert summary.scalar("dropped", 1) is False
        assert summary.scalar("loss", 1, step=0) is False
        summary.text("note", "hi", step=0)
        summary.flush()
    """
    (line,) = warning_lines(script(code, cwd=tmp_path))
    assert "script.py:5" in line and "'loss'" in line and "no default writer" in line
    assert [path.name for path in tmp_path.iterdir()] == ["script.py"]


@needs("numpy", "PIL")
def test_media(writer, run):
    import numpy as np
    from PIL import Image

    pictures = np.random.RandomState(0).randint(0, 256, (4, 5, 6, 3)).astype("uint8")
    with writer.as_default(step=2):
        summary.image("i", pictures / 255, max_outputs=2)
        summary.image("none", pictures[:0])
        summary.audio("a", np.zeros((5, 3, 4)), 8000)
        summary.histogram("h", [[0, 1], [1, 4]], buckets=2)
    tensors = {point.tag: point.value["tensor"] for point in judge.points(run)}
    width, height, *files = tensors["i"]["string_val"]
    assert (width, height) == (b"6", b"5") and tensors["none"]["string_val"] == [width, height]
    assert np.array_equal([np.asarray(Image.open(io.BytesIO(f))) for f in files], pictures[:2])
    clips = [wave.Wave_read(io.BytesIO(f)).getparams() for f in tensors["a"]["string_val"][::2]]
    assert [clip[:4] for clip in clips] == [(4, 2, 8000, 3)] * 3
    assert np.frombuffer(tensors["h"]["tensor_content"]).tolist() == [0, 2, 3, 2, 4, 1]
    assert {event.kind for event in read_events(run)} == {"image", "audio", "histogram"}


@needs("numpy")
def test_histograms_of_extreme_values(writer, run):
    import numpy as np

    with writer.as_default(step=0):
        summary.histogram("wide", [-1.7e308, 1.7e308], buckets=2)
        summary.histogram("flat", [1e20] * 3, buckets=2)
        summary.histogram("empty", [], buckets=2)
        with one_warning("'holes'", "NaN"):
            summary.histogram("holes", [0, np.nan, 2, np.inf], buckets=2)
    tables = {p.tag: np.frombuffer(p.value["tensor"]["tensor_content"]) for p in judge.points(run)}
    assert {tag: table[2::3].tolist() for tag, table in tables.items()} == {
        "wide": [1, 1],
        "flat": [0, 3],
        "empty": [0, 0],
        "holes": [1, 1],
    }


@needs("numpy")
@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: summary.scalar("x", [1, 2]), "one number"),
        (lambda: summary.image("x", [[0.0]]), "images, height, width, channels"),
        (lambda: summary.image("x", [[[[0.0] * 5]]]), "1 to 4 channels"),
        (lambda: summary.image("x", [[[[0.0]]]], max_outputs=-1), "whole number"),
        (lambda: summary.audio("x", [[[0.0]]], 0), "sample rate"),
        (lambda: summary.audio("x", [[[0.0]]], 8000, encoding="mp3"), "mp3"),
        (lambda: summary.histogram("x", [1], buckets=10**9), "limit"),
    ],
)
def test_bad_input_names_the_tag_and_the_cause(call, cause, run):
    with summary.create_file_writer(run).as_default(step=0):
        summary.scalar("kept", 1)
        with pytest.raises(ValueError, match=f"'x'.*{cause}"):
            call()
    assert [point.tag for point in judge.points(run)] == ["kept"]
