"""Finding runs, and reading what we and others have written."""

import math
import os
import pickle
import uuid

import judge
import pytest
from helpers import needs, one_warning, script

import tfcompat_summary as tfs
from tfcompat_summary import SummaryWriter, last_step, read_events


def pairs(scalars):
    return {tag: list(zip(s.steps.tolist(), s.values.tolist())) for tag, s in scalars.items()}


def write(folder, **options):
    with SummaryWriter(folder, backend="python", **options) as writer:
        for step in range(3):
            writer.log({"a": step / 2, "b": -step, "note": "hi"}, step, walltime=100 + step)


def test_events_and_last_steps_need_no_numpy(run):
    write(run)
    assert list(read_events(run))[3:6] == [
        ("scalar", "a", 1, 101, 0.5),
        ("scalar", "b", 1, 101, -1),
        ("text", "note", 1, 101, "hi"),
    ]
    assert [event.tag for event in read_events(run, tags="b")] == ["b"] * 3
    assert [last_step(run, tag) for tag in ("a", "note", None, "ote")] == [2, 2, 2, None]


def test_a_wrong_path_says_what_is_there(run):
    with pytest.raises(FileNotFoundError, match="does not exist"):
        read_events(run)
    run.mkdir()
    (run / "progress.csv").write_text("")
    with pytest.raises(FileNotFoundError, match=r"no event file.*progress\.csv"):
        last_step(run, "a")
    write(run / "tb")
    assert last_step(run, "a") == 2
    write(run / "tb.1")
    with pytest.raises(ValueError, match=r"2 runs: tb, tb\.1"):
        last_step(run, "a")


@needs("numpy")
class TestScalars:
    def test_arrays_over_all_files_of_a_run(self, run):
        write(run)
        write(run)
        series = tfs.read_scalars(run)["a"]
        assert [column.dtype.name for column in series] == ["int64", "float64", "float64"]
        assert series.wall_times.tolist() == [100, 101, 102] * 2
        assert pairs(tfs.read_scalars(run)) == judge.scalars(run)
        assert pairs(tfs.read_scalars(judge.files(run)[0], ["b"])) == {
            "b": [(0, 0), (1, -1), (2, -2)]
        }
        assert pickle.loads(pickle.dumps(series)).steps.tolist() == [0, 1, 2] * 2

    def test_every_point_of_a_long_run(self, run):
        with SummaryWriter(run, backend="python", buffered=True) as writer:
            for step in range(60_000):
                writer.add_scalar("ab"[step % 2], step, step)
        odd = tfs.read_scalars(run)["b"]
        assert odd.values.tolist() == odd.steps.tolist() == list(range(1, 60_000, 2))

    @needs("posix")
    def test_runs_are_named_as_in_tensorboard(self, run):
        for name in (".", "x/train", "y"):
            write(run / name)
        os.symlink(str(run), str(run / "x" / "loop"))
        assert list(tfs.read_runs(run)) == [".", "x/train", "y"]
        assert list(tfs.read_scalars(run)) == ["a", "b"]

    @needs("pandas")
    def test_dataframes(self, run):
        write(run / "r")
        frame = tfs.read_dataframe(run, tags="a")
        assert list(frame.columns) == ["run", "tag", "step", "wall_time", "value"]
        assert frame.values.tolist()[1] == ["r", "a", 1, 101, 0.5]
        assert tfs.read_dataframe(run, tags=[]).shape == (0, 5)
        with one_warning("before step 1"):
            assert tfs.logger.read_tb(run).to_dict("list") == {"a": [0.5, 1], "b": [-1, -2]}

    @needs("tf1", "pandas", "baselines")
    def test_read_tb_gives_what_baselines_gives(self, run):
        import baselines.logger

        with SummaryWriter(run) as writer:
            for step, row in [(1, {"b": 1}), (2, {"a": 2, "b": 3}), (5, {"a": 4}), (5, {"a": 5})]:
                writer.log(row, step)
        assert tfs.logger.read_tb(run).equals(baselines.logger.read_tb(str(run)))

    @needs("fsspec")
    def test_a_remote_run(self):
        url = f"memory://{uuid.uuid4().hex}"
        write(f"{url}/r")
        with SummaryWriter(f"{url}/r", resume=True) as writer:
            writer.add_scalar("a", 9)
        assert pairs(tfs.read_runs(url)["r"])["a"][-1] == (3, 9) and last_step(url, "a") == 3

    @needs("tf2.8+")
    def test_a_run_that_only_tensorflow_can_open(self):
        url = f"ram://{uuid.uuid4().hex}"
        for _ in range(2):
            with SummaryWriter(url, resume=True) as writer:
                writer.add_scalar("a", 1)
        assert pairs(tfs.read_scalars(url)) == {"a": [(0, 1), (1, 1)]}


@needs("tensorflow")
def test_what_tensorflow_1_writes(run):
    import numpy as np
    import tensorflow as tf

    v1 = getattr(tf.compat, "v1", tf)
    with tf.Graph().as_default() as graph, v1.Session() as session:
        v1.summary.scalar("s", 1.5)
        v1.summary.histogram("h", [1.0, 2.0])
        v1.summary.image("i", np.zeros((1, 2, 3, 1), np.uint8))
        v1.summary.audio("a", np.zeros((1, 8), np.float32), 8000)
        v1.summary.tensor_summary("t", tf.constant([[1, -2]]))
        theirs = v1.summary.FileWriter(str(run), graph)
        for step in (1, 2):
            theirs.add_summary(session.run(v1.summary.merge_all()), step)
        theirs.add_run_metadata(v1.RunMetadata(), "profile", 2)
        theirs.close()
    last = {event.kind: event for event in read_events(run)}
    assert pairs(tfs.read_scalars(run)) == judge.scalars(run) == {"s": [(1, 1.5), (2, 1.5)]}
    assert (last["histogram"].value.sum, last["histogram"].value.counts.sum()) == (3, 2)
    assert last["image"].value[:2] == (3, 2) and last["image"].value.encoded[1:4] == b"PNG"
    assert last["audio"].value.sample_rate == 8000
    assert last["tensor"].value.tolist() == [[1, -2]]
    assert last["graph"].value == judge.events(run)[0]["graph_def"]
    assert last["run_metadata"].tag == "profile"


@needs("tf2", "tensorboard")
def test_what_tensorflow_2_writes(run):
    import numpy as np
    import tensorflow as tf

    types = ["float16", "bfloat16", "float32", "float64", "int32", "int64", "uint8", "bool"]
    with tf.summary.create_file_writer(str(run)).as_default():
        for step in range(20):
            tf.summary.scalar("s", step / 4, step)
            for name in types:
                tf.summary.write(name, tf.cast(step % 2, name), step)
        tf.summary.histogram("h", [1.0, 2.0, 2.0], 0)
        tf.summary.image("i", np.zeros((2, 2, 3, 1), np.uint8), 0)
        tf.summary.audio("a", np.zeros((1, 8, 1), np.float32), 8000, 0)
        tf.summary.text("t", "né", 0)
        tf.summary.text("table", [["a", "b"]], 0)
        tf.summary.flush()
    expected = {name: [(step, step % 2) for step in range(20)] for name in types}
    assert pairs(tfs.read_scalars(run)) == {"s": [(n, n / 4) for n in range(20)], **expected}
    others = [event for event in read_events(run) if event.kind != "scalar"]
    assert [event.kind for event in others] == [
        "histogram",
        "image",
        "image",
        "audio",
        "text",
        "text",
    ]
    histogram, image, _, audio, text, table = [event.value for event in others]
    assert (histogram.min, histogram.max, histogram.counts.sum()) == (1, 2, 3)
    assert image[:2] == (3, 2) and audio.sample_rate == 8000
    assert text == "né" and table.tolist() == [["a", "b"]]


@needs("tensorboard", "no-tensorflow")
def test_tensor_scalars_in_their_typed_fields(run):
    import numpy as np
    from tensorboard.util import tensor_util

    Summary = judge.messages()[1].Summary
    values = {"half": np.float16(-1.5), "int": np.int64(-3), "double": np.float64(0.1)}
    with SummaryWriter(run, backend="python") as writer:
        for tag, value in values.items():
            summary = Summary(value=[Summary.Value(tag=tag)])
            tensor = tensor_util.make_tensor_proto(value).SerializeToString()
            summary.value[0].tensor.ParseFromString(tensor)
            writer.add_summary(summary)
    assert pairs(tfs.read_scalars(run)) == {tag: [(0, value)] for tag, value in values.items()}


@needs("torch", "tensorboardX")
@pytest.mark.parametrize("module", ["torch.utils.tensorboard", "tensorboardX"])
def test_what_torch_and_tensorboardx_write(run, module):
    import importlib

    import numpy as np

    with importlib.import_module(module).SummaryWriter(str(run)) as theirs:
        for step in range(20):
            theirs.add_scalar("s", step, step)
        theirs.add_scalar("nan", math.nan, 0)
        for step in (0, 1):
            theirs.add_text("t", "hi", step)
        theirs.add_pr_curve("pr", np.array([0, 1]), np.array([0.2, 0.9]), 0, num_thresholds=5)
        theirs.add_hparams({"lr": 0.5, "opt": "sgd", "on": True}, {"m": 1})
    scalars = tfs.read_scalars(run)
    assert pairs(scalars)["s"] == judge.scalars(run)["s"] and math.isnan(scalars["nan"].values[0])
    events = list(read_events(run, ["t/text_summary", "pr"]))
    assert [e.value for e in events[:2]] == ["hi", "hi"] and events[2].value.shape == (6, 5)
    (below,) = [path for path in run.iterdir() if path.is_dir()]
    (start,) = read_events(below, "_hparams_/session_start_info")
    assert start.value == {"lr": 0.5, "opt": "sgd", "on": True}


@needs("slow")
def test_streaming_takes_constant_memory_and_no_tensorflow(tmp_path):
    code = """
        import sys, tracemalloc
        from tfcompat_summary import SummaryWriter, read_events, read_scalars
        writer = SummaryWriter("run")
        for step in range(400):
            writer.log({"x": step, "large": "x" * 100_000})
        assert len(read_scalars("run")["x"].steps) == 400
        tracemalloc.start()
        print(sum(1 for _ in read_events("run")), tracemalloc.get_traced_memory()[1] < 2e6)
        print({"tensorflow", "tensorboard", "google.protobuf"} & set(sys.modules))
    """
    assert script(code, cwd=tmp_path).stdout == "800 True\nset()\n"


@needs("numpy", "posix", "no-tensorflow")
def test_reading_reuses_its_memory_under_glibc(run, tmp_path):
    """Without the large allocation in `read_series`, each read causes thousands of page faults."""
    with SummaryWriter(run, backend="python") as writer:
        for step in range(25_000):
            writer.log({f"train/t{index}": step for index in range(20)}, step)
    code = """
        import platform, resource, sys
        from tfcompat_summary import read_scalars
        for _ in range(3):
            before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
            read_scalars(sys.argv[1])
        faults = resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before
        assert faults < 1000 or platform.libc_ver()[0] != "glibc", faults
    """
    assert script(code, run, cwd=tmp_path).returncode == 0
