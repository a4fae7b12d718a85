"""Our writer under the names of tensorboardX, torch's writer and tensorboard_logger."""

import os
import sys
import textwrap

import judge
import protos
import pytest
from helpers import command, needs, python


def run_program(code, folder, *options, **keywords):
    (folder / "train.py").write_text(textwrap.dedent(code))
    return command("run", *options, "train.py", cwd=folder, **keywords)


@needs("slow")
@pytest.mark.parametrize("cause", ["No module named", "Descriptors cannot"])
def test_the_program_gets_it_if_the_real_one_fails_and_libraries_do_not(tmp_path, cause):
    installed = tmp_path / "site-packages"
    installed.mkdir()
    (installed / "library.py").write_text("import tensorboardX")
    if cause.startswith("Descriptors"):
        (installed / "tensorboardX.py").write_text(f"raise TypeError({cause!r})")
    code = f"""
        import pickle, sys
        sys.path.append({str(installed)!r})
        try:
            from tensorboardX import SummaryWriter
        except ImportError:
            sys.exit()
        import tensorboardX.writer
        assert tensorboardX.writer.SummaryWriter is SummaryWriter

        writer = SummaryWriter(log_dir="run")
        writer.add_scalar("x", 0.5, 3)
        pickle.loads(pickle.dumps(writer)).add_scalar("x", 1.5)
        writer.add_text("note", "hi", global_step=2)
        import library
    """
    first, *rest = run_program(code, tmp_path, status=1).stderr.splitlines()
    assert first.startswith("tfcompat-summary: note: tensorboardX") and cause in first
    assert rest[0].startswith("Traceback") and cause in rest[-1]
    assert judge.scalars(tmp_path / "run") == {"x": [(3, 0.5), (0, 1.5)]}
    assert judge.texts(tmp_path / "run") == {"note/text_summary": [(2, "hi")]}


@needs("slow")
def test_tensorboard_logger_and_what_libraries_look_up(tmp_path):
    code = """
        import importlib.util
        from tensorboard_logger import Logger, configure, log_value

        configure("run", flush_secs=5)
        log_value("x", 0.5, 3)
        logger = Logger("run")
        logger.log_histogram("h", ([0, 1, 2], [5, 6]), 1)
        logger.log_images("i", [[[-1.0, 3.0]]] * 2, 1)
        assert importlib.util.find_spec("torch") is None

        from tensorboardX.proto.summary_pb2 import Summary
        assert importlib.util.find_spec("tensorboardX") and Summary().ByteSize() == 0
    """
    assert run_program(code, tmp_path, "--replace-writers").stderr == ""
    values = {point.tag: point.value for point in judge.points(tmp_path / "run")}
    assert list(values) == ["x", "h", "i/0", "i/1"] and values["h"]["histo"]["bucket"] == [5, 6]


@needs("tensorboardX", "torch")
def test_writers_that_work_stay_unless_they_are_to_be_replaced(tmp_path):
    code = """
        import tfcompat_summary
        from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData

        def seen():
            import tensorboardX
            from torch.utils.tensorboard import SummaryWriter
            from torch.utils.tensorboard.summary import hparams

            values = [s.value[0] for s in hparams({"a": 0.5, "b": "x", "c": True}, {"acc": 0})]
            data = [HParamsPluginData.FromString(v.metadata.plugin_data.content) for v in values]
            experiment = data[0].experiment
            records = (
                [value.tag for value in values],
                [(info.name, info.type) for info in experiment.hparam_infos if info.name != "c"],
                [info.name.tag for info in experiment.metric_infos],
                data[1].session_start_info.hparams["a"],
                data[2],
            )
            classes = tensorboardX.SummaryWriter, SummaryWriter
            return [issubclass(c, tfcompat_summary.SummaryWriter) for c in classes], records

        are_ours, real_records = seen()
        assert are_ours == [False, False]
        with tfcompat_summary.patch(replace_writers=True):
            assert seen() == ([True, True], real_records)
        assert seen()[0] == [False, False]
    """
    assert "tfcompat" not in run_program(code, tmp_path).stderr


@needs("tensorboardX")
def test_summary_messages_are_those_of_tensorboardx(tmp_path):
    code = """
        import io, sys
        import numpy as np
        from PIL import Image
        from tensorboardX import FileWriter, summary
        from tensorboardX.summary import Summary

        writer = FileWriter(sys.argv[1])
        writer.add_summary(summary.scalar("loss", np.float32(0.5)), 3)
        writer.add_summary(Summary(value=[Summary.Value(tag="own", simple_value=2)]), 4)
        writer.close()
        print(summary.histogram("h", np.arange(9.0), 3).value[0])
        pixels = np.arange(60, dtype=np.uint8).reshape(3, 4, 5)
        (value,) = summary.image("i", pixels).value
        print(value.tag, Image.open(io.BytesIO(value.image.encoded_image_string)).tobytes())
        (value,) = summary.image("i", pixels, rescale=2).value
        print(Image.open(io.BytesIO(value.image.encoded_image_string)).size)
    """
    (tmp_path / "train.py").write_text(textwrap.dedent(code))
    real = python("train.py", "real", cwd=tmp_path)
    ours = command("run", "--replace-writers", "train.py", "ours", cwd=tmp_path)
    assert ours.stdout == real.stdout and ours.stdout.endswith("(10, 8)\n")
    expected = {"loss": [(3, 0.5)], "own": [(4, 2)]}
    assert judge.scalars(tmp_path / "ours") == judge.scalars(tmp_path / "real") == expected


@needs("trainers")
def test_torch_alone_and_keras_own_callback(tmp_path):
    code = """
        import keras, numpy as np, torch
        import torch.utils.tensorboard
        from torch.utils import tensorboard
        from torch.utils.tensorboard.writer import SummaryWriter

        assert torch.utils.tensorboard.SummaryWriter is tensorboard.SummaryWriter is SummaryWriter
        net = torch.nn.Sequential(torch.nn.BatchNorm1d(2), torch.nn.ReLU())
        SummaryWriter("graph").add_graph(net, torch.ones(3, 2))
        assert net.training and not net[0].running_mean.any()

        model = keras.Sequential([keras.Input([2]), keras.layers.Dense(1)])
        model.compile("sgd", "mse")
        callback = keras.callbacks.TensorBoard("fit", histogram_freq=1)
        model.fit(np.ones((4, 2)), np.ones(4), callbacks=[callback], verbose=0)
    """
    done = run_program(code, tmp_path, env={"KERAS_BACKEND": "torch", "KERAS_HOME": "."})
    assert done.stderr.count("tfcompat-summary: note:") == 2
    (graph,) = protos.graphs(tmp_path / "graph")
    source, norm, relu = graph
    assert graph == {source: [], norm: [source], relu: [norm]} and "Sequential/1/relu" in relu
    assert {"keras", "epoch_loss"} <= {p.tag for p in judge.points(tmp_path / "fit" / "train")}


@needs("trainers")
def test_trainers_write_what_they_do_with_their_usual_writer(tmp_path):
    program = os.path.join(os.path.dirname(__file__), "trainers.py")
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HOME": str(tmp_path)}
    ours, usual = tmp_path / "ours", tmp_path / "usual"
    ours.mkdir()
    usual.mkdir()
    command("run", "--replace-writers", program, cwd=ours, env=offline)
    python(program, cwd=usual, env={**offline, "PYTHONPATH": os.path.join(sys.prefix, "judge")})

    for pattern, tag, hparams in [
        ("lightning_logs/version_0", "loss", [{"rate": 0.25, "name": "tiny"}]),
        ("hugging_face/runs/*", "train/loss", []),
        ("agents/A2C_1", "train/value_loss", [{"gamma": 0.5}]),
    ]:
        (own_run,), (usual_run,) = ours.glob(pattern), usual.glob(pattern)
        assert steps(own_run) == steps(usual_run)
        assert tag in judge.scalars(own_run)
        assert protos.hparams(own_run) == protos.hparams(usual_run) == hparams


def steps(run):
    return sorted((point.tag, point.step) for point in judge.points(run))
