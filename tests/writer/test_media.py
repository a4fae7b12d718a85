"""Images, video, sound, curves, meshes and tensors, on every back end."""

import io
import wave

import judge
import pytest
from helpers import needs, one_warning

pytestmark = needs("numpy", "PIL")


@pytest.fixture
def np():
    import numpy

    return numpy


@pytest.fixture
def rgb(np):
    return np.random.RandomState(0).randint(256, size=(6, 5, 3)).astype(np.uint8)


def last(writer, tag):
    return judge.points(writer.logdir, tag)[-1].value


def picture(writer, tag="i"):
    from PIL import Image

    message = last(writer, tag)["image"]
    opened = Image.open(io.BytesIO(message["encoded_image_string"]))
    assert opened.size == (message["width"], message["height"])
    return opened


def pixels(writer, tag="i"):
    import numpy as np

    return np.asarray(picture(writer, tag))


def numbers(value, dtype="<f4"):
    import numpy as np

    tensor = value["tensor"]
    data = (
        np.frombuffer(tensor["tensor_content"], dtype)
        if "tensor_content" in tensor
        else tensor["float_val"]
    )
    return np.reshape(data, [dim["size"] for dim in tensor["tensor_shape"].get("dim", [])])


def test_a_uint8_image_and_its_twins(writer, np):
    ramp = np.arange(256, dtype=np.uint8).reshape(16, 16)
    for twin in (ramp, ramp / 255, ramp.astype("f") / 255, (ramp / 255).astype("e"), ramp.tolist()):
        writer.add_image("i", twin)
        assert (pixels(writer) == ramp).all()
    writer.add_image("i", ramp > 99)
    assert (pixels(writer) == 255 * (ramp > 99)).all()


def test_layouts(writer, rgb, np):
    from PIL import Image

    rgba = np.dstack([rgb, rgb[..., :1]])
    for expected, given, layout in [
        (rgb, rgb, None),
        (rgb, rgb.transpose(2, 0, 1), None),
        (rgb, rgb.transpose(1, 0, 2), "whc"),
        (rgb, Image.fromarray(rgb), None),
        (rgba, rgba, None),
        (rgb[..., 0], rgb[..., :1], None),
        (rgb[:3].transpose(1, 2, 0), rgb[:3], None),  # Both fit, so it is CHW.
        (rgb[:3], rgb[:3], "HWC"),
    ]:
        writer.add_image("i", given, dataformats=layout)
        assert pixels(writer).tolist() == expected.tolist()


def test_batches_are_eight_to_a_row(writer, rgb, np):
    batch = np.array([rgb // (n + 1) for n in range(10)])
    for given, layout in [(batch, None), (batch.transpose(0, 3, 1, 2), None), (list(batch), "HWC")]:
        writer.add_images("i", given, dataformats=layout)
        found = pixels(writer)
        assert found.shape == (12, 40, 3) and not found[6:, 10:].any()
        assert (found[:6, 35:] == batch[7]).all() and (found[6:, 5:10] == batch[9]).all()


def test_pixels_out_of_range_are_clipped_with_one_warning(writer):
    with one_warning("'i'", "clipped"):
        writer.add_image("i", [[-1.0, 2.0, float("nan")]])
        writer.add_image("i", [[-1.0, float("inf"), float("nan")]])
    assert pixels(writer).tolist() == [[0, 255, 0]]


def test_png_is_lossless_with_every_filter(np, monkeypatch):
    from PIL import Image

    from tfcompat_summary.encoders import png

    noise = np.random.RandomState(0)
    monkeypatch.setattr(png, "_BAND_BYTES", 300)
    for number, guess in list(png._FILTERS.items()):
        monkeypatch.setattr(png, "_FILTERS", {number: guess})
        for _ in range(12):
            shape = (*noise.randint(1, 40, 2), noise.randint(1, 5))
            image = noise.randint(noise.choice([3, 256]), size=shape).astype(np.uint8)
            assert (np.reshape(Image.open(io.BytesIO(png.encode(image))), shape) == image).all()


def test_boxes(writer, np):
    black = np.zeros((3, 40, 40))
    writer.add_image_with_boxes("i", black, [[30, 30, 5, 20]], rescale=2)
    found = pixels(writer)
    assert found.shape == (80, 80, 3) and found[40, 10].tolist() == [255, 0, 0]
    assert not found[:39].any() and not found[45:55, 15:55].any()
    writer.add_image_with_boxes("i", black, np.array([5, 20, 30, 30]), 1, None, "CHW", ["é猫"])
    assert pixels(writer)[:19, :, 1].any()


@needs("matplotlib")
def test_figures(writer):
    from matplotlib import pyplot

    figures = [pyplot.figure(figsize=(n, 1), dpi=10, facecolor="red") for n in (1, 2)]
    writer.add_figure("i", figures[0], close=False)
    assert pixels(writer).tolist() == [[[255, 0, 0]] * 10] * 10 and len(pyplot.get_fignums()) == 2
    writer.add_figure("i", figures)
    assert pixels(writer).shape == (10, 40, 3) and pyplot.get_fignums() == []


def test_video(writer, np):
    clips = np.zeros((3, 4, 1, 5, 6))
    for frame in range(4):
        clips[1, frame] = frame / 3
    writer.add_video("i", clips, fps=10)
    gif = picture(writer)
    assert (gif.format, gif.n_frames, gif.size, gif.info["duration"]) == ("GIF", 4, (24, 5), 100)
    gif.seek(2)
    # Older Pillow reads only the part of a frame that changed in the right colours.
    assert gif.dispose_extent == (6, 0, 12, 5) and gif.convert("L").getpixel((6, 0)) == 170


def sound(writer, tag="a"):
    import numpy as np

    with wave.open(io.BytesIO(last(writer, tag)["audio"]["encoded_audio_string"])) as file:
        samples = np.frombuffer(file.readframes(10**6), "<i2").reshape(-1, file.getnchannels())
        return file.getframerate(), samples


def test_audio(writer, np):
    stereo = np.array([[0, 1, -1], [0.5, 0, 0]])
    for given in (stereo, stereo.T, stereo[None]):
        writer.add_audio("a", given, sample_rate=8000)
        rate, samples = sound(writer)
        assert (rate, samples.tolist()) == (8000, [[0, 16384], [32767, 0], [-32767, 0]])
    writer.add_audio("a", np.array([[5, -6]], np.int16))
    assert sound(writer)[1].tolist() == [[5], [-6]]
    with one_warning("clipped"):
        writer.add_audio("a", [2.0])
    assert sound(writer)[1].tolist() == [[32767]]


@pytest.mark.parametrize("dtype", [bool, int, float])
def test_pr_curves(writer, np, dtype):
    writer.add_pr_curve("p", np.array([0, 1, 0, 1], dtype), [0.1, 0.4, 0.6, 1.0], num_thresholds=3)
    expected = [[2, 1, 1], [2, 1, 0], [0, 1, 2], [0, 1, 1], [0.5, 0.5, 1], [1, 0.5, 0.5]]
    writer.add_pr_curve_raw("raw", *expected)
    assert numbers(last(writer, "p")).tolist() == numbers(last(writer, "raw")).tolist() == expected


def test_tensors_keep_their_type_and_shape(writer, np):
    from tfcompat_summary import read_events

    arrays = [np.arange(6).reshape(2, 3).T.astype(t) for t in ("?", "b", "H", ">i4", "q", "e", "d")]
    for array in arrays:
        writer.add_tensor("t", array)
    assert numbers(last(writer, "t"), "<f8").tolist() == arrays[-1].tolist()
    for array, event in zip(arrays, read_events(writer.logdir)):
        assert event.value.dtype.name == array.dtype.name and (event.value == array).all()


BAD = [
    ("add_image", [(5, 6, 7)], {}, r"\(5, 6, 7\)"),
    ("add_image", [(3, 6, 7)], {"dataformats": "HWC"}, r"\(3, 6, 7\)"),
    ("add_image", [(3, 6, 7)], {"dataformats": "XYZ"}, "dataformats"),
    ("add_image", [(0, 4)], {}, "no pixels"),
    ("add_image", [(3, 50_000, 50_000)], {}, "limit"),
    ("add_images", [(4,)], {}, r"\(4,\)"),
    ("add_image_with_boxes", [(3, 4, 4), (2, 3)], {}, r"\(2, 3\)"),
    ("add_video", [(4, 4)], {}, r"\(4, 4\)"),
    ("add_figure", [(1,)], {}, "figure"),
    ("add_audio", [(20, 30)], {}, r"\(20, 30\)"),
    ("add_audio", [(2**28,)], {}, "limit"),
    ("add_pr_curve", [(3,), (4,)], {}, r"\(4,\)"),
    ("add_pr_curve_raw", [(3,)] * 5 + [(2,)], {}, "one length"),
    ("add_histogram_raw", [()] * 5 + [(2,), (3,)], {}, r"\(3,\)"),
    ("add_mesh", [(1, 4, 2)], {}, r"\(1, 4, 2\)"),
    ("add_mesh", [(4, 3)], {"faces": [[0, 1, 4]]}, "faces"),
    ("add_tensor", [(2**28,)], {}, "limit"),
]


def test_bad_input_names_the_tag_and_leaves_the_file_whole(writer, np):
    for method, shapes, options, cause in BAD:
        arrays = [np.broadcast_to(0.0, shape) for shape in shapes]
        with pytest.raises((TypeError, ValueError), match=f"'bad'.*{cause}"):
            getattr(writer, method)("bad", *arrays, **options)
    with pytest.raises(ValueError, match="between 0 and 1"):
        writer.add_pr_curve("bad", [1], [3.5])
    writer.add_scalar("bad", 1)
    assert [point.value for point in judge.points(writer.logdir)] == [
        {"tag": "bad", "simple_value": 1}
    ]


@needs("tensorboardX", "torch")
def test_agrees_with_tensorboardx_and_torch(writer, tmp_path, np):
    import tensorboardX
    import torch
    import torch.utils.tensorboard
    from tensorboard.plugins.mesh import metadata as mesh

    torch.manual_seed(0)
    batch, scores = torch.randint(256, (10, 3, 4, 5), dtype=torch.uint8), torch.rand(200)
    points = torch.rand(1, 4, 3)

    def write_all(each):
        each.add_image("image", batch[0], 1)
        each.add_images("images", batch, 1)
        each.add_audio("a", scores, 1, 8000)
        each.add_pr_curve("pr", (scores.roll(1) > 0.5).long(), scores, 1, 50, scores.numpy())
        each.add_histogram_raw("raw", 0, 2, 3, 4, 5, [1, 2], [1, 2], 1)
        each.add_mesh("m", points, batch[:1, :, :, 0].transpose(1, 2), torch.tensor([[[0, 1, 3]]]))
        each.add_custom_scalars({"c": {"a": ["Multiline", ["x"]], "b": ["Margin", list("xyz")]}})
        each.close()

    def meshes(each):
        found = {}
        for point in judge.points(each.get_logdir() if each is writer else folder):
            plugin = point.value.get("metadata", {}).get("plugin_data", {})
            if plugin.get("plugin_name") == "mesh":
                about = mesh.parse_plugin_metadata(plugin["content"])
                dtype = [None, "<f4", "<i4", "u1"][about.content_type]
                found[about.content_type] = list(about.shape), numbers(point.value, dtype).tolist()
        return found

    write_all(writer)
    for module in (tensorboardX, torch.utils.tensorboard):
        folder = str(tmp_path / module.__name__)
        peer = module.SummaryWriter(folder)
        write_all(peer)
        peer.logdir = folder
        for tag in ("image", "images"):
            assert (pixels(writer, tag) == pixels(peer, tag)).all()
        assert np.abs(sound(writer)[1].astype(int) - sound(peer)[1]).max() <= 2
        assert np.allclose(numbers(last(writer, "pr")), numbers(last(peer, "pr")), atol=1e-4)
        assert last(writer, "raw")["histo"] == last(peer, "raw")["histo"]
        layouts = [
            last(w, "custom_scalars__config__")["tensor"]["string_val"] for w in (writer, peer)
        ]
        assert layouts[0] == layouts[1]
        assert meshes(writer) == meshes(peer) and len(meshes(peer)) == 3


@needs("tensorboardX", "torch")
def test_takes_every_argument_that_they_take():
    import inspect

    import tensorboardX
    import torch.utils.tensorboard

    from tfcompat_summary import SummaryWriter

    for peer in (tensorboardX.SummaryWriter, torch.utils.tensorboard.SummaryWriter):
        for name, method in vars(peer).items():
            if name == "__init__" or (
                name.startswith("add_") and name[4:8] not in ("onnx", "open")
            ):
                ours = inspect.signature(getattr(SummaryWriter, name)).parameters
                assert set(inspect.signature(method).parameters) - {"kwargs"} <= set(ours), name


def test_input_that_the_other_writers_take(writer, np):
    from PIL import Image

    writer.add_image("i", Image.fromarray(np.float32([[0.2, 1]])))
    assert pixels(writer).tolist() == [[51, 255]]
    writer.add_image_with_boxes("i", np.zeros((9, 9)), [[1, 1, 7, 7, 0.9]])
    assert pixels(writer)[1, 1].tolist() == [255, 0, 0]
    writer.add_mesh("m", np.zeros((2, 3, 3)), faces=[[0, 1, 2]])
    assert numbers(last(writer, "m_FACE"), "<i4").shape == (2, 1, 3)
    with one_warning("NaN"):
        writer.add_pr_curve("p", [0.25, 1], [1, np.nan], num_thresholds=2)
    assert numbers(last(writer, "p"))[:2].tolist() == [[0.25, 0.25], [0.75, 0.75]]
