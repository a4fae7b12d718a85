"""Our writer under the names of tensorboardX, torch's writer and tensorboard_logger."""

import inspect
import io
import os
import sys
import textwrap

import judge
import protos
import pytest
from helpers import command, example, needs, python

from tfcompat_summary.legacy import catalogue
from tfcompat_summary.legacy.engine import stand_in
from tfcompat_summary.legacy.shims.libraries.writers import WriterLibrary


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


@needs("slow")
def test_a_broken_package_is_replaced_whole(tmp_path):
    (tmp_path / "tensorboardX").mkdir()
    (tmp_path / "tensorboardX" / "__init__.py").write_text("from . import writer; raise TypeError")
    (tmp_path / "tensorboardX" / "writer.py").write_text("SummaryWriter = None")
    code = """
        import sys, tfcompat_summary
        with tfcompat_summary.patch(replace_writers=True):
            from tensorboardX.writer import SummaryWriter
            SummaryWriter("run").add_scalar("x", 0.5)
        assert not [name for name in sys.modules if name.startswith("tensorboardX")]
    """
    (tmp_path / "train.py").write_text(textwrap.dedent(code))
    assert python("train.py", cwd=tmp_path).stderr == ""
    assert judge.scalars(tmp_path / "run") == {"x": [(0, 0.5)]}


@needs("tensorboardX", "torch")
def test_a_package_that_works_loses_only_its_writers_and_only_when_asked(tmp_path):
    code = """
        import sys, tfcompat_summary

        def are_ours():
            import tensorboardX.global_writer, torch.utils.tensorboard.writer as torchs

            modules = tensorboardX, tensorboardX.writer, tensorboardX.global_writer, torchs
            classes = [module.SummaryWriter for module in (*modules, torch_package)]
            return {issubclass(each, tfcompat_summary.SummaryWriter) for each in classes}

        import torch.utils.tensorboard as torch_package  # tensorboardX comes after the patch.
        with tfcompat_summary.patch(replace_writers=True):
            assert are_ours() == {True}
            from tensorboardX import FileWriter, RecordWriter, summary
            from tensorboardX.utils import convert_to_HWC
            from torch.utils.tensorboard._utils import make_grid

            assert summary.scalar.__module__ == "tensorboardX.summary"
            FileWriter("run").add_summary(summary.scalar("x", 0.5), 3)
        assert are_ours() == {False}
    """
    assert "tfcompat" not in run_program(code, tmp_path).stderr
    assert judge.scalars(tmp_path / "run") == {"x": [(3, 0.5)]}


def stand_in_for(name):
    library = WriterLibrary(name, catalogue.rows()[name])
    return stand_in.load(library, library.stand_in_root)


def content(result):
    """What a result of `tensorboardX.summary` means, whichever way it is encoded."""
    import numpy as np
    import soundfile
    from PIL import Image
    from tensorboard.compat.proto.tensor_pb2 import TensorProto
    from tensorboard.util.tensor_util import make_ndarray

    kind = type(result).__name__
    if kind == "Summary":
        parts = [getattr(value, value.WhichOneof("value")) for value in result.value]
        return [value.tag for value in result.value], list(map(content, parts))
    if kind == "TensorProto":
        return make_ndarray(TensorProto.FromString(result.SerializeToString())).tolist()
    if kind == "Image":
        return np.asarray(Image.open(io.BytesIO(result.encoded_image_string))).tolist()
    if kind == "Audio":
        samples, rate = soundfile.read(io.BytesIO(result.encoded_audio_string))
        return samples.round(3).tolist(), rate
    return result.tolist() if kind == "ndarray" else str(result)


@needs("tensorboardX", "matplotlib")
def test_the_stand_ins_helpers_give_what_tensorboardx_gives():
    import numpy as np
    import tensorboardX.utils
    from matplotlib.figure import Figure

    pixels = np.arange(60, dtype=np.uint8).reshape(3, 4, 5)
    outcomes = np.array([0, 1, 1, 0]), np.array([0.1, 0.9, 0.4, 0.6]), 5
    figure = Figure((1, 0.5))
    figure.add_subplot().plot([1, 3, 2])
    calls = [
        lambda x: x.summary.scalar("loss", np.float32(0.5)),
        lambda x: x.summary.Summary(value=[x.summary.Summary.Value(tag="a", simple_value=2)]),
        lambda x: x.summary.histogram("h", np.arange(9.0), 3),
        lambda x: x.summary.histogram_raw("h", 0, 2, 3, 4, 5, [1, 2], [2, 1]),
        lambda x: x.summary.make_histogram(np.arange(9.0), 3),
        lambda x: x.summary.image("i", pixels),
        lambda x: x.summary.image("i", pixels, rescale=2),
        lambda x: x.summary.image_boxes("i", pixels, np.zeros((0, 4))),
        lambda x: x.summary.make_image(pixels.transpose(1, 2, 0)),
        lambda x: x.summary.audio("a", np.array([0, 0.5, -0.25]), 8000),
        lambda x: x.summary.text("t", "né"),
        lambda x: x.summary.custom_scalars({"a": {"b": ["Margin", ["c", "d", "e"]]}}),
        lambda x: x.summary.pr_curve("p", *outcomes),
        lambda x: x.summary.compute_curve(*outcomes),
        lambda x: x.summary.pr_curve_raw("p", *np.arange(12).reshape(6, 2), 2),
        lambda x: x.utils.figure_to_image(figure),
        lambda x: x.utils.figure_to_image([figure, figure]),
        lambda x: x.x2num.make_np([1, 2]),
    ]
    ours = stand_in_for("tensorboardX")
    for number, call in enumerate(calls):
        assert content(call(ours)) == content(call(tensorboardX)), number

    # tensorboardX's meshes have other tags than TensorBoard's own, and so than ours.
    mesh = "m", np.eye(3)[None], np.full((1, 3, 3), 200), np.array([[[0, 1, 2]]])
    assert content(ours.summary.mesh(*mesh))[1] == content(tensorboardX.summary.mesh(*mesh))[1]
    functions = inspect.getmembers(tensorboardX.summary, inspect.isfunction)
    own = {name for name, x in functions if x.__module__.endswith(".summary") and name[0] != "_"}
    assert own <= set(dir(ours.summary))


@needs("tensorboardX")
def test_the_stand_ins_boxes_and_videos():
    import numpy as np
    from PIL import Image

    summary = stand_in_for("tensorboardX").summary
    picture = Image.new("RGB", (9, 9))
    assert summary.draw_boxes(picture, np.array([[1, 1, 7, 7]])) is picture
    assert [picture.getpixel((x, 4))[0] for x in (0, 1, 4, 7)] == [0, 255, 0, 255]

    frames = np.arange(3, dtype=np.uint8).repeat(24).reshape(3, 2, 4, 3) * 100
    in_summary = summary.video("v", frames.transpose(0, 3, 1, 2)[None]).value[0].image
    for video in (summary.make_video(frames, 4), in_summary):
        gif = Image.open(io.BytesIO(video.encoded_image_string))
        gif.seek(2)
        assert (gif.size, gif.convert("RGB").getpixel((0, 0))) == ((4, 2), (200, 200, 200))


@needs("torch", "tensorboard")
def test_the_stand_ins_hparams_are_torchs():
    from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData
    from torch.utils.tensorboard import summary

    def records(hparams):
        values = [s.value[0] for s in hparams({"a": 0.5, "b": "x", "c": True}, {"acc": 0})]
        data = [HParamsPluginData.FromString(v.metadata.plugin_data.content) for v in values]
        experiment = data[0].experiment
        return (
            [value.tag for value in values],
            [(info.name, info.type) for info in experiment.hparam_infos if info.name != "c"],
            [info.name.tag for info in experiment.metric_infos],
            data[1].session_start_info.hparams["a"],
            data[2],
        )

    assert records(stand_in_for("torch").summary.hparams) == records(summary.hparams)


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
    program = tmp_path / "examples.py"  # One process for all three, as torch loads slowly.
    program.write_text(
        "import accelerate, runpy\n"
        "assert accelerate.utils.is_tensorboard_available()  # It asks importlib.metadata.\n"
        "for name in ('lightning', 'hugging_face', 'stable_baselines3'):\n"
        f"    runpy.run_path({example('train_%s.py')!r} % name, run_name='__main__')\n"
    )
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HOME": str(tmp_path)}
    offline["OMP_NUM_THREADS"] = "1"  # Threads only slow down models of this size.
    ours, usual = tmp_path / "ours", tmp_path / "usual"
    ours.mkdir()
    usual.mkdir()
    command("run", "--replace-writers", program, cwd=ours, env=offline)
    python(program, cwd=usual, env={**offline, "PYTHONPATH": os.path.join(sys.prefix, "judge")})

    for pattern, tag, hparams in [
        ("runs/lightning_logs/version_0", "loss", [{"rate": 0.05, "name": "line"}]),
        ("runs/hugging_face/runs/*", "train/loss", []),
        ("runs/A2C_1", "train/value_loss", [{"gamma": 0.95}]),
    ]:
        (own_run,), (usual_run,) = ours.glob(pattern), usual.glob(pattern)
        assert steps(own_run) == steps(usual_run)
        assert tag in judge.scalars(own_run)
        assert protos.hparams(own_run) == protos.hparams(usual_run) == hparams


def steps(run):
    return sorted((point.tag, point.step) for point in judge.points(run))
