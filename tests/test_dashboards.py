"""Every kind, as the demo writes it, comes back from the real TensorBoard with each loader."""

import struct

import board
import cell
import judge
import pytest
from helpers import needs

from tfcompat_summary import SummaryWriter
from tfcompat_summary.commands.demo import sample_run


@needs("tensorflow", "numpy")
def test_every_back_end_writes_the_same_data(tmp_path, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1.5e9)
    monkeypatch.setattr(sample_run, "STEPS", 2)
    written = []
    for backend in cell.BACKENDS:
        with SummaryWriter(tmp_path / backend, backend=backend) as writer:
            sample_run.write(writer)
        written.append(judge.events(writer.logdir))
    assert len(written[0]) > 15 and all(events == written[0] for events in written)


@pytest.fixture(scope="module", params=board.LOADERS)
def served(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("board")
    with SummaryWriter(folder / "demo") as writer:
        assert sample_run.write(writer) == []
        writer.add_custom_scalars_marginchart(["a", "b", "c"], "second")
        writer.add_histogram("empty", [])
        writer.add_text("verbatim", "*a* <b>", verbatim=True)
        writer.add_scalar("last", 1)
    with SummaryWriter(folder / "other") as writer:
        writer.add_hparams({"momentum": 0.9}, {"last": 2})
    with board.serving(folder, request.param) as served:
        for run in ("demo", "other"):
            board.eventually(lambda run=run: served.steps(run, "last"), [0])
        yield served


@needs("newest-tensorflow")
class TestDashboards:
    def test_scalars(self, served):
        assert served.steps("demo", "train/loss") == list(range(100))
        board.eventually(lambda: served.steps("demo/return_mean", "return"), list(range(100)))
        assert len(served.steps("demo", "gradients/kernel/variance")) == 10

    def test_custom_scalars(self, served):
        layout = served.get("plugin/custom_scalars/layout")
        assert [category["title"] for category in layout["category"]] == ["demo", "second"]

    def test_histograms(self, served):
        for tag, count in [
            ("weights", 1000),
            ("gradients/kernel", 1000),
            ("lengths", 60),
            ("empty", 0),
        ]:
            buckets = served.get("plugin/histograms/histograms", run="demo", tag=tag)[0][2]
            assert sum(bucket[2] for bucket in buckets) == count
            assert served.get("plugin/distributions/distributions", run="demo", tag=tag)

    @pytest.mark.parametrize("name", ["one", "batch", "boxes", "figure", "video"])
    def test_images(self, served, name):
        query = served.get("plugin/images/images", run="demo", tag=f"samples/{name}")[0]["query"]
        data = served.raw("plugin/images/individualImage", blob_key=query.partition("=")[2])
        assert data.startswith(b"GIF8" if name == "video" else b"\x89PNG")

    def test_audio(self, served):
        import urllib.parse

        query = served.get("plugin/audio/audio", run="demo", tag="chirp")[0]["query"]
        data = served.raw("plugin/audio/individualAudio", **dict(urllib.parse.parse_qsl(query)))
        assert data.startswith(b"RIFF") and len(data) == 44 + 2 * 8000

    def test_text(self, served):
        def html(tag):
            return served.get("plugin/text/text", run="demo", tag=tag)[0]["text"]

        assert "<strong>tfcompat-summary demo</strong>" in html("about")
        assert "<td>learning_rate</td>" in html("config")
        assert "<strong>" not in html("verbatim") and "*a* " in html("verbatim")

    def test_pr_curves(self, served):
        (curve,) = served.get("plugin/pr_curves/pr_curves", run="demo", tag="counted")["demo"]
        assert curve["true_positives"] == [5, 4, 2]
        assert (
            len(served.get("plugin/pr_curves/pr_curves", run="demo", tag="detector")["demo"]) == 10
        )

    def test_hparams_show_the_union_of_the_runs_keys(self, served):
        experiment = served.get("plugin/hparams/experiment", request="{}")
        types = {info["name"]: info["type"] for info in experiment["hparamInfos"]}
        assert types["model/norm"] == "DATA_TYPE_BOOL" and types["momentum"] == "DATA_TYPE_FLOAT64"
        assert "train/loss" in {info["name"]["tag"] for info in experiment["metricInfos"]}

    def test_graph(self, served):
        assert b'"dense/MatMul"' in served.raw("plugin/graphs/graph", run="demo")

    def test_mesh(self, served):
        query = {"run": "demo", "tag": "tetrahedron", "sample": 0, "step": 0}
        faces = served.raw("plugin/mesh/data", content_type="FACE", **query)
        assert struct.unpack("12i", faces)[:3] == (0, 2, 3)
        assert len(served.raw("plugin/mesh/data", content_type="COLOR", **query)) == 12

    def test_embedding(self, served):
        query = {"run": "demo", "name": "default:00000"}
        assert len(board.eventually(lambda: served.raw("plugin/projector/tensor", **query))) == 3200
        assert len(served.raw("plugin/projector/metadata", **query).splitlines()) == 100
        assert served.raw("plugin/projector/sprite_image", **query).startswith(b"\x89PNG")
