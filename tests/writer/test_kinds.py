"""The contract for histograms, text, rows and ready-made messages, on every back end."""

import math
import types

import judge
import pytest
from helpers import needs, one_warning


def histogram(writer, tag="h"):
    found = judge.points(writer.logdir, tag)[-1].value["histo"]
    assert len(found["bucket"]) == len(found["bucket_limit"])
    return {"min": 0, "max": 0, "num": 0, "sum": 0, **found}


@needs("numpy")
class TestHistograms:
    def test_statistics_and_buckets(self, writer):
        values = [[-2.0, 0.0], [0.5, 3e25]]
        writer.add_histogram("h", values, 3)
        found = histogram(writer)
        assert (found["min"], found["max"], found["num"], found["sum"]) == (-2, 3e25, 4, 3e25)
        assert found["sum_squares"] == pytest.approx(9e50)
        limits = found["bucket_limit"]
        filled = [(limits[i - 1], limits[i]) for i, count in enumerate(found["bucket"]) if count]
        assert len(filled) == 4
        assert all(low <= x < high for x, (low, high) in zip([-2, 0, 0.5, 3e25], filled))

    @pytest.mark.parametrize(
        "values, finite", [([1, math.nan, 2, math.inf, -math.inf], 2), ([math.nan], 0)]
    )
    def test_only_finite_values_count(self, writer, values, finite):
        with one_warning("'h'", "left out"):
            writer.add_histogram("h", values)
            writer.add_histogram("h", values)
        assert histogram(writer)["num"] == sum(histogram(writer)["bucket"]) == finite

    @pytest.mark.parametrize("bins", ["tensorflow", "auto", 5])
    @pytest.mark.parametrize("values", [[], [7.0] * 3, [True, False, True], 4])
    def test_degenerate_input(self, writer, values, bins):
        writer.add_histogram("h", values, bins=bins)
        values = values if isinstance(values, list) else [values]
        found = histogram(writer)
        assert (sum(found["bucket"]), found["sum"]) == (len(values), sum(values))

    def test_given_bins(self, writer):
        with one_warning("outside"):
            writer.add_histogram("h", [0, 1, 1, 2, 9], bins=[0, 1, 2])
        found = histogram(writer)
        assert (found["bucket_limit"], found["bucket"]) == ([0, 1, 2], [0, 1, 3])

    def test_max_bins(self, writer):
        writer.add_histogram("h", list(range(1000)), max_bins=7)
        counts = histogram(writer)["bucket"]
        assert (len(counts[1:]), sum(counts)) == (7, 1000)

    def test_the_callers_array_is_untouched(self, writer):
        import numpy as np

        values = np.array([3, 1, 2], np.float32)
        writer.add_histogram("h", values)
        assert values.tolist() == [3, 1, 2]

    @pytest.mark.parametrize(
        "values, options",
        [
            (["a"], {}),
            ([[1], [1, 2]], {}),
            ([1j], {}),
            ([1], {"bins": "x"}),
            ([1], {"max_bins": 0}),
        ],
    )
    def test_bad_input(self, writer, values, options):
        with pytest.raises((TypeError, ValueError), match="'h'"):
            writer.add_histogram("h", values, **options)
        assert judge.events(writer.logdir) == []

    @needs("tensorboardX")
    @pytest.mark.parametrize("bins", ["tensorflow", "auto", 10])
    def test_agrees_with_tensorboardx(self, writer, tmp_path, bins):
        import numpy as np
        import tensorboardX

        values = np.random.RandomState(0).randn(5000).astype(np.float32)
        with tensorboardX.SummaryWriter(str(tmp_path / "peer")) as peer:
            peer.add_histogram("h", values, 0, bins)
        writer.add_histogram("h", values, 0, bins)
        for name, expected in histogram(peer).items():
            assert histogram(writer)[name] == pytest.approx(expected, rel=1e-12)


def test_text(writer):
    writer.add_text("t", "**né**\n🎉", 4)
    writer.add_text("t", b"\xff")
    writer.add_text("t", "\udc80")
    assert judge.texts(writer.logdir) == {"t": [(4, "**né**\n🎉"), (5, r"\xff"), (6, r"\udc80")]}


@needs("numpy")
def test_a_table_of_text(writer):
    writer.add_text("t", [["a", "b"], ["c", "d"], ["e", "f"]])
    assert judge.texts(writer.logdir) == {"t": [(0, *"abcdef")]}
    shape = judge.points(writer.logdir)[0].value["tensor"]["tensor_shape"]
    assert shape == {"dim": [{"size": 3}, {"size": 2}]}
    with pytest.raises(TypeError, match="'t'"):
        writer.add_text("t", 5)


def test_a_row_is_one_event(writer):
    row = {"loss": 0.5, "eval": types.MappingProxyType({"acc": 1, 3: 2}), "note": "hi", "no": None}
    writer.log(row, step=7)
    assert len(judge.events(writer.logdir)) == 1
    expected = {"loss": [(7, 0.5)], "eval/acc": [(7, 1)], "eval/3": [(7, 2)]}
    assert judge.scalars(writer.logdir) == expected
    assert judge.texts(writer.logdir) == {"note": [(7, "hi")]}


@needs("numpy")
def test_arrays_in_a_row_are_histograms(writer):
    writer.log({"h": [1, 2, 3]})
    assert histogram(writer)["sum"] == 6


def test_a_row_without_a_step_follows_its_furthest_tag(writer):
    writer.add_scalar("a", 0, 5)
    for number in (1, 2):
        writer.log({"a": number, "b": number})
    writer.log({})
    assert judge.scalars(writer.logdir) == {"a": [(5, 0), (6, 1), (7, 2)], "b": [(6, 1), (7, 2)]}


def test_a_bad_row_writes_nothing(writer):
    cyclic = {}
    cyclic["bad"] = cyclic
    for row in ({"ok": 1, "bad": object()}, {"bad/x": 1, "bad": {"x": 2}}, cyclic):
        with pytest.raises((TypeError, ValueError), match="'bad"):
            writer.log(row)
    assert judge.events(writer.logdir) == []


def test_a_second_kind_under_one_tag_gets_a_tag_of_its_own(writer):
    writer.add_scalar("x", 1)
    writer.add_text("y", "n/a")
    with one_warning("'x/text'"):
        writer.add_text("x", "note")
    with one_warning("'y/scalar'"):
        for _ in range(2):
            writer.log({"y": 2.0})
    assert judge.scalars(writer.logdir) == {"x": [(0, 1)], "y/scalar": [(0, 2), (1, 2)]}
    assert judge.texts(writer.logdir) == {"y": [(0, "n/a")], "x/text": [(0, "note")]}


def test_a_record_past_the_limit_is_refused(writer, monkeypatch):
    monkeypatch.setattr("tfcompat_summary.wire.event.MAX_SIZE", 2**20)
    with pytest.raises(ValueError, match=r"'t'.*limit of 1 MiB"):
        writer.add_text("t", "x" * 2**20)
    monkeypatch.setattr("tfcompat_summary.encoders.markdown.block", pytest.fail)
    with pytest.raises(ValueError, match=r"'t'.*limit of 1 MiB"):  # before the slow escaping
        writer.add_text("t", "<" * 2**19, verbatim=True)
    assert judge.events(writer.logdir) == []


@needs("messages")
def test_ready_made_messages(writer):
    event_pb2, summary_pb2 = judge.messages()
    summary = summary_pb2.Summary(value=[summary_pb2.Summary.Value(tag="s", simple_value=2)])
    event = event_pb2.Event(wall_time=5.0, step=9, summary=summary)
    writer.add_summary(summary, 3, walltime=1.0)
    writer.add_summary(summary.SerializeToString(), walltime=2.0)
    writer.add_event(event)
    writer.add_event(event.SerializeToString(), step=10, walltime=6.0)
    writer.add_event(event_pb2.Event(graph_def=b"graph"))
    found = [(point.step, point.wall_time) for point in judge.points(writer.logdir, "s")]
    assert found == [(3, 1), (4, 2), (9, 5), (10, 6)]
    last = judge.events(writer.logdir)[-1]
    assert last["graph_def"] == b"graph" and last["wall_time"] > 1e9

    for call, wrong in [(writer.add_summary, event), (writer.add_event, summary)]:
        with pytest.raises(TypeError):
            call(wrong)
        with pytest.raises(ValueError, match="not a"):
            call(wrong.SerializeToString())
    with pytest.raises(ValueError, match="wall time"):
        writer.add_event(event_pb2.Event(wall_time=math.nan))


@pytest.mark.parametrize("data", [b"hello", b"\x0a\x05ab", b"\x0a\x03\x0a\x01\xff"])
def test_malformed_bytes_are_refused(writer, data):
    with pytest.raises(ValueError, match="Summary"):
        writer.add_summary(data)
    assert judge.events(writer.logdir) == []


@needs("tensorflow")
def test_summaries_from_a_session_with_a_graph_as_the_default(run, backend):
    import tensorflow as tf

    from tfcompat_summary import SummaryWriter

    v1 = getattr(tf.compat, "v1", tf)
    with tf.Graph().as_default() as graph, v1.Session() as session:
        op = v1.summary.scalar("loss", tf.constant(0.25))
        graph.finalize()
        with SummaryWriter(run, backend=backend) as writer:
            writer.add_summary(session.run(op), 2)
    assert judge.scalars(run) == {"loss": [(2, 0.25)]}


@needs("tf2")
def test_a_summary_in_an_eager_tensor(writer):
    import tensorflow as tf

    writer.add_summary(tf.raw_ops.ScalarSummary(tags="a", values=1.5), 2)
    assert judge.scalars(writer.logdir) == {"a": [(2, 1.5)]}


def test_a_call_that_fails_does_not_settle_its_tags_kind(writer):
    with pytest.raises(ValueError, match="step"):
        writer.add_text("x", "a", math.nan)
    writer.add_scalar("x", 1)
    assert judge.scalars(writer.logdir) == {"x": [(0, 1)]}
