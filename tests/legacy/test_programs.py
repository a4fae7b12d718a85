"""Old programs give the same results natively on TensorFlow 1 and patched everywhere else.

Each expectation is written once. TensorFlow 1 is held to it without the patch, wherever
it can run the program.
"""

import functools
import io
import json
import os
import struct

import cell
import judge
import pytest
from helpers import after_tensorflow, command, needs, warning_lines

from tfcompat_summary import SummaryWriter
from tfcompat_summary.wire import proto

PLAY = os.path.join(os.path.dirname(__file__), "play.py")

# Each program with the features that it needs.
NATIVE_TO_TF1 = {
    "messages": ["messages"],
    "file_writer": ["messages"],
    "events_writer": ["messages"],
    "iterator": ["messages"],
    "clients": ["messages", "baselines", "easy_tf_log"],
    "graph_mode": ["tensorflow"],
    "hooks": ["tensorflow"],
    "contrib_summary": ["tf1.15+"],
    "projector": ["tf1.15+", "tensorboard"],
}
NEVER_NATIVE = {
    "events_writer_paths": ["messages"],
    "image_logger": ["messages", "scipy"],
    "before_1_0": ["tensorflow"],
    "eager_tensors": ["tf2"],
}
NATIVE_TO_TF2 = {"iterator_paths": ["messages"], "version_2": ["tf2", "tensorboard"]}
PROGRAMS = {**NATIVE_TO_TF1, **NEVER_NATIVE, **NATIVE_TO_TF2}


def offered(programs):
    return [name for name, features in programs.items() if set(features) <= cell.FEATURES]


def program(name):
    return needs(*PROGRAMS[name])


def write_source(folder):
    """Input for iterator.py. TensorFlow 1 cannot read tensors, so it gets plain numbers."""
    plugin = proto.nested(9, proto.nested(1, proto.string(1, "scalars")))
    with SummaryWriter(folder / "source", backend="python") as writer:
        writer.add_text("text", "not a number", 0)
        for step, number in enumerate([0.5, 1.5]):
            if "tf1" in cell.FEATURES:
                writer.add_scalar("x", number, step)
            else:
                tensor = proto.integer(1, 1) + proto.nested(4, struct.pack("<f", number))
                value = proto.string(1, "x") + proto.nested(8, tensor) + (b"" if step else plugin)
                writer.add_summary(proto.nested(1, value), step)


def play(folder, names, start):
    write_source(folder)
    process = start(PLAY, *names, cwd=folder)
    assert warning_lines(process) == [] and "AutoGraph could not" not in process.stderr
    return json.loads((folder / "errors.json").read_text())


@pytest.fixture(scope="module", params=["patched"] + ["native"] * ("tf1" in cell.FEATURES))
def result(request, patched, tmp_path_factory):
    """Gives the folder in which a program has run, on TensorFlow 1 once without the patch."""
    if request.param == "patched":
        return patched
    return results(tmp_path_factory.mktemp("native"), offered(NATIVE_TO_TF1), after_tensorflow)


@pytest.fixture(scope="module")
def patched(tmp_path_factory):
    under_run = functools.partial(command, "run")
    return results(tmp_path_factory.mktemp("patched"), offered(PROGRAMS), under_run)


def results(folder, names, start):
    errors = play(folder, names, start)

    def of(name):
        assert errors[name] is None, errors[name]
        return folder

    return of


@needs("tf2", "slow")
def test_each_fails_without_the_patch(tmp_path):
    errors = play(tmp_path, [*NATIVE_TO_TF1, *NEVER_NATIVE, "sessions"], after_tensorflow)
    assert [name for name, error in errors.items() if error is None] == []


@program("messages")
def test_messages(result):
    first, second, third = judge.events(result("messages") / "messages")
    assert (first["wall_time"], first["step"]) == (1, 4)
    assert first["summary"]["value"] == [
        {"tag": "listed", "simple_value": 0.5},
        {"tag": "added", "simple_value": 1.5},
        {"tag": "image", "image": {"height": 1, "width": 2, "encoded_image_string": b"i"}},
        {"tag": "audio", "audio": {"sample_rate": 8, "encoded_audio_string": b"a"}},
        {"tag": "histogram", "histo": {"num": 3, "bucket_limit": [1], "bucket": [3]}},
        {"tag": "named", "simple_value": 2, "metadata": {"display_name": "Name"}},
    ]
    assert second == {"wall_time": 2, "step": 5, "session_log": {"msg": "note"}}
    assert third == {"wall_time": 3, "step": 6, "tagged_run_metadata": {"tag": "t"}}


@program("file_writer")
def test_file_writer(result):
    folder = result("file_writer")
    assert judge.scalars(folder / "file_writer") == {"x": [(0, 1), (0, 2), (7, 3)]}
    log, metadata = judge.events(folder / "file_writer")[3:]
    assert (log["step"], log["session_log"]) == (8, {"status": 2})
    assert (metadata["step"], metadata["tagged_run_metadata"]) == (9, {"tag": "run"})
    assert judge.scalars(folder / "file_writer_subclass") == {"x": [(1, 8)]}
    assert judge.files(folder / "file_writer_subclass")[0].endswith(".mine")
    assert judge.scalars(folder / "file_writer_cache") == {"x": [(2, 5)]}
    assert judge.scalars(folder / "file_writer_compat") == {"x": [(3, 6)]}


@program("events_writer")
def test_events_writer(result):
    assert judge.scalars(result("events_writer") / "events_writer") == {"x": [(3, 0.25)]}


@program("events_writer_paths")
@pytest.mark.parametrize("path", range(3))
def test_events_writer_under_each_path(patched, path):
    folder = patched("events_writer_paths") / "events_writer_paths" / str(path)
    assert judge.scalars(folder) == {"x": [(path, 1)]}


@program("iterator")
def test_summary_iterator(result):
    assert judge.scalars(result("iterator") / "iterator") == {"x": [(0, 0.5), (1, 1.5)]}


@program("iterator_paths")
def test_the_iterators_other_paths_keep_tensors_for_tensorflow_2_code(patched):
    field = "tensor" if "tf2" in cell.FEATURES else "simple_value"
    found = json.loads((patched("iterator_paths") / "iterator_paths.json").read_text())
    assert found == [[[field, 0.5], [field, 1.5]]] * 2


@program("clients")
@pytest.mark.parametrize("run", ["baselines_run/tb", "easy_tf_log_run"])
def test_clients_from_pypi(result, run):
    assert judge.scalars(result("clients") / run) == {"x": [(1, 0.5), (2, 1.5)]}


def check_graph_mode(folder):
    graph, meta_graph = judge.events(folder)[:2]
    assert b"ScalarSummary" in graph["graph_def"]
    assert b"ScalarSummary" in meta_graph["meta_graph_def"]
    values = {point.tag: point.value for point in judge.points(folder)}
    assert judge.scalars(folder) == {
        "train/loss": [(1, 3)],
        "parts/parts/half": [(1, 1.5)],
        "apart": [(2, -4)],
    }
    assert judge.texts(folder) == {"note": [(1, "hello")]}
    assert [values["weights"]["histo"][key] for key in ("num", "sum")] == [3, 9]
    assert [tag for tag in values if "image" in tag] == ["picture/image/0", "picture/image/1"]
    assert values["picture/image/1"]["image"]["width"] == 3
    assert values["sound/audio"]["audio"]["length_frames"] == 5
    assert len(values) == 8


@program("graph_mode")
def test_graph_mode(result):
    check_graph_mode(result("graph_mode") / "graph_mode")


def check_hooks(folder):
    found = judge.scalars(folder)
    assert (found["mine"], found["theirs"][0][1]) == ([(1, 3)], 2)
    assert len(judge.files(folder)) == 1


@program("hooks")
def test_tensorflows_hooks_share_the_cached_writer(result):
    check_hooks(result("hooks") / "hooks")


@program("before_1_0")
def test_names_from_before_1_0_give_what_their_twins_give(patched):
    check_graph_mode(patched("before_1_0") / "before_1_0")


@program("contrib_summary")
def test_contrib_summary(result):
    folder = result("contrib_summary") / "contrib_summary"
    assert judge.scalars(folder) == {"even": [(0, 0), (2, 1)]}
    weights = [
        (point.step, point.value["histo"]["sum"]) for point in judge.points(folder, "weights")
    ]
    assert weights == [(0, 3), (1, 3), (2, 3)]
    assert "graph_def" in judge.events(folder)[0]


@program("projector")
def test_projector(result):
    text = (result("projector") / "projector" / "projector_config.pbtxt").read_text()
    assert (
        " ".join(text.split()) == 'embeddings { tensor_name: "words" metadata_path: "words.tsv" }'
    )


@program("image_logger")
def test_image_logger(patched):
    from PIL import Image

    (point,) = judge.points(patched("image_logger") / "image_logger")
    image = Image.open(io.BytesIO(point.value["image"]["encoded_image_string"]))
    assert (point.step, image.mode, list(image.tobytes())) == (5, "L", [0, 128, 255])


@program("eager_tensors")
def test_eager_tensors(patched):
    folder = patched("eager_tensors")
    assert judge.scalars(folder / "eager_tensors") == {"compat": [(2, 1)], "keyword": [(4, 3)]}
    assert judge.scalars(folder / "eager_contrib") == {"x": [(6, 5)]}


@program("version_2")
def test_version_2_goes_on_working(patched):
    def tensors(name):
        points = judge.points(patched("version_2") / name)
        return sorted(point[:2] for point in points if "tensor" in point.value)

    assert tensors("version_2") == [
        ("default_step", 4),
        ("eager", 1),
        ("picture", 2),
        ("traced", 3),
    ]
    assert tensors("version_2_graph") == [("by_position", 6), ("named", 8)]
    keras = judge.points(patched("version_2") / "version_2_keras" / "train")
    assert [point.step for point in keras if point.tag == "epoch_loss"] == [0, 1]


@needs("tf1.15+", "distinct-tensorflow")
def test_v1(tmp_path):
    names = offered({"sessions": [], **NATIVE_TO_TF1})
    names = [name for name in names if "tf2" in cell.FEATURES or name == "sessions"]
    write_source(tmp_path)
    command("run", "--v1", PLAY, *names, cwd=tmp_path)
    assert json.loads((tmp_path / "errors.json").read_text()) == dict.fromkeys(names)
    assert judge.scalars(tmp_path / "sessions") == {"value": [(0, 2), (1, 3)]}
    if "tf2" in cell.FEATURES:
        check_graph_mode(tmp_path / "graph_mode")
        check_hooks(tmp_path / "hooks")
        assert judge.scalars(tmp_path / "iterator") == {"x": [(0, 0.5), (1, 1.5)]}
