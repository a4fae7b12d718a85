"""Grouped scalars, hparams, configs and embeddings, on every back end."""

import argparse
import collections
import enum
import json
import math
import os
import pathlib
import pickle
import random

import cell
import judge
import pytest
from helpers import needs, one_warning

from tfcompat_summary import SummaryWriter, read_events

Optimizer = enum.Enum("Optimizer", "ADAM")


def test_grouped_scalars(writer, run, tmp_path):
    writer.add_scalars("loss/all", {"train": 1, "../..": 2}, 5, walltime=9)
    pickle.loads(pickle.dumps(writer)).add_scalars("loss/all", {"train": 3}, walltime=9)
    with pytest.raises(TypeError, match="'loss/all/b'"):
        writer.add_scalars("loss/all", {"train": 1, "b": "x"})
    assert judge.scalars(run / "loss_all_train") == {"loss/all": [(5, 1), (6, 3)]}
    assert judge.scalars(run / "loss_all_.%2E" / ".%2E") == {"loss/all": [(5, 2)]}
    writer.export_scalars_to_json(tmp_path / "all.json")
    exported = json.loads((tmp_path / "all.json").read_text())
    assert exported[str(run / "loss_all_train")] == [[9, 5, 1], [9, 6, 3]]


def test_grouped_scalars_restart_with_their_run(run):
    for options in ({}, {"purge_step": 2, "resume": True}):
        with SummaryWriter(run, **options) as writer:
            for _ in range(3):
                writer.add_scalars("g", {"a": 0})
    assert [event.step for event in read_events(run / "g_a", "g")] == [0, 1, 2, 3, 4]


@needs("posix")
def test_many_series_keep_few_files_open_and_one_file_each(writer, run):
    count = 2000 if "slow" in cell.FEATURES and writer.backend == "python" else 80
    before = len(os.listdir("/dev/fd"))
    for step in range(2):
        writer.add_scalars("g", dict.fromkeys(range(count), step))
    assert len(os.listdir("/dev/fd")) - before <= 40
    for key in (0, count - 1):
        assert len(judge.files(run / f"g_{key}")) == 1
        assert judge.scalars(run / f"g_{key}") == {"g": [(0, 0), (1, 1)]}


def hparams_in(folder):
    return [event.value for event in read_events(folder, "_hparams_/session_start_info")]


def test_hparams_go_into_the_run_itself(writer, run):
    given = {"lr": 0.5, "on": True, "sizes": [1, 2], "opt": {"kind": Optimizer.ADAM, "eps": None}}
    writer.add_hparams(
        {**given, "data": pathlib.PurePosixPath("/d"), "seed": 2**60, "x": float("nan")}
    )
    (found,) = hparams_in(run)
    assert math.isnan(found.pop("x"))
    assert found["on"] is True and found == {
        "lr": 0.5,
        "on": True,
        "sizes": "[1, 2]",
        "opt/kind": "ADAM",
        "opt/eps": None,
        "data": "/d",
        "seed": str(2**60),
    }
    assert len(judge.points(run)) == len(os.listdir(run)) == 1


def test_further_sets_of_hparams_get_sub_runs(writer, run):
    for lr in (1, 2, 1, 3):
        writer.add_hparams({"lr": lr}, {"acc": lr})
    writer.add_hparams({"lr": 4}, {"acc": 4}, "named", 7)
    writer.add_hparams({"lr": 5}, {"acc": 5}, run_name=str(run / "absolute"), global_step=8)
    expected = {
        ".": [(0, 1), (1, 1)],
        "hparams-2": [(0, 2)],
        "hparams-3": [(0, 3)],
        "named": [(7, 4)],
        "absolute": [(8, 5)],
    }
    for name, points in expected.items():
        assert judge.scalars(run / name) == {"acc": points}
        assert hparams_in(run / name)[0] == {"lr": points[0][1]}


def test_a_step_and_time_for_a_block(writer, run):
    with writer.use_metadata(global_step=7, walltime=100):
        writer.add_scalar("x", 0)
        writer.add_scalars("group", {"a": 0})
        with writer.use_metadata(global_step=8):
            writer.add_text("t", "inner")
        writer.add_scalar("x", 0, 9, 200)
    writer.add_scalar("x", 0)
    *inside, after = [point[:3] for point in judge.points(run)]
    assert inside == [("x", 7, 100), ("t", 8, 100), ("x", 9, 200)]
    assert after[1] == 10 and after[2] > 1e9
    assert judge.points(run / "group_a")[0][:3] == ("group", 7, 100)


def test_untitled_charts_add_up(writer):
    for tag in ("first", "second", "first"):
        writer.add_custom_scalars_multilinechart([tag])
    (layout,) = judge.points(writer.logdir)[-1].value["tensor"]["string_val"]
    assert (layout.count(b"first"), layout.count(b"second")) == (1, 1)


def test_config(writer):
    Point = collections.namedtuple("Point", "x y")
    layers = [{"units": 8}, {"units": 4, "act": len}]
    model = argparse.Namespace(layers=layers, shape=(1, 2), at=Point(0, None))
    writer.add_config({"learning_rate": 0.1, "model": model, "glob": "*|<b>\n_x_"})
    assert judge.texts(writer.logdir)["config"][0][1].split("\n\n") == [
        "| key | value |\n| --- | --- |\n| learning_rate | 0.1 |\n"
        "| glob | &#42;&#124;&#60;b&#62;<br>&#95;x&#95; |",
        "#### model",
        "| key | value |\n| --- | --- |\n| shape | &#91;1, 2&#93; |",
        "#### model.layers",
        "|  | units | act |\n| --- | --- | --- |\n| 0 | 8 |  |\n| 1 | 4 | builtins.len |",
        "#### model.at",
        "| key | value |\n| --- | --- |\n| x | 0 |\n| y | None |",
    ]


@needs("numpy", "newest-tensorflow")
def test_config_of_a_dataclass_with_arrays(writer):
    import dataclasses  # novermin

    import numpy as np

    Config = dataclasses.make_dataclass("Config", ["lr", "matrix", "data"])  # novermin
    writer.add_config(Config(np.float32(0.1), np.eye(2, dtype=int), np.zeros((99, 99))), "c")
    shown = judge.texts(writer.logdir)["c"][0][1]
    for part in ("| lr | 0.1 |", "| 1 | 0 | 1 |", "float64 array of shape (99, 99)"):
        assert part in shown


@needs("no-tensorflow")
def test_impossible_configs_are_refused_at_once(writer):
    cyclic, deep, wide = {}, {}, [0]
    cyclic["self"] = [cyclic]
    for _ in range(5000):
        deep = {"a": deep}
    for _ in range(25):
        wide = [wide] * 4
    for config, cause in [
        (cyclic, "cyclic"),
        (deep, "deeper than 32"),
        ({"a": wide}, "items"),
        (5, "int"),
    ]:
        with pytest.raises((TypeError, ValueError), match=f"'config'.*{cause}"):
            writer.add_config(config)
    assert judge.events(writer.logdir) == []


@needs("tensorboard", "no-tensorflow")
def test_users_text_stays_text_in_tensorboards_markdown():
    import html
    import re

    from tensorboard.plugin_util import markdown_to_safe_html

    from tfcompat_summary.encoders import markdown

    def shown(source, pattern):
        (content,) = re.findall(pattern, markdown_to_safe_html(source), re.S)
        assert "<" not in content.replace("<br>", "")
        return html.unescape(content.replace("<br>", "\n")).replace("\xa0", " ")

    noise = random.Random(0)
    parts = [*"*_|`\\\n\t#-~ &a1é", "<b>", "```", "[x](y)", "&amp;", "</pre>", "\n\n", "  "]
    for _ in range(200):
        text = "".join(noise.choices(parts, k=8))
        assert shown(markdown.block(text), "<pre><code>(.*)</code></pre>") == text
        assert shown(markdown.table(["h"], [[text]]), "<td>(.*)</td>") == text


def test_verbatim_text(writer):
    writer.add_text("t", "*a*\n<b>", verbatim=True)
    assert judge.texts(writer.logdir) == {"t": [(0, "<pre><code>*a*\n&#60;b&#62;</code></pre>")]}


@needs("numpy")
class TestEmbeddings:
    def test_one_label_column_has_no_header(self, writer, run):
        labels = ["a\tb", "two\nlines", " "]
        writer.add_embedding([[0.5, 1], [2, 3], [4, 5]], labels, metadata_header=["word"])
        assert (run / "00000/default/tensors.tsv").read_text() == "0.5\t1\n2\t3\n4\t5\n"
        assert (run / "00000/default/metadata.tsv").read_text() == "a\\tb\ntwo\\nlines\n' '\n"

    def test_several_columns_have_one(self, writer, run):
        writer.add_embedding([[1]], [("a", 1)], global_step=3, metadata_header=["word", "n"])
        writer.add_embedding([[1]], [("a\u3000b", 1)])
        assert (run / "00003/default/metadata.tsv").read_text() == "word\tn\na\t1\n"
        assert (run / "00004/default/metadata.tsv").read_text(
            "utf-8"
        ) == "label 1\tlabel 2\na\u3000b\t1\n"

    @needs("tensorboard")
    def test_the_config_names_each_one(self, writer, run):
        import numpy as np
        from google.protobuf import text_format
        from tensorboard.plugins.projector.projector_config_pb2 import ProjectorConfig

        with one_warning("several embeddings"):
            for _ in range(2):
                writer.add_embedding(np.eye(3), None, np.ones((3, 1, 2, 4)), 0, '../"x')
        config = text_format.Parse((run / "projector_config.pbtxt").read_text(), ProjectorConfig())
        assert [each.tensor_name for each in config.embeddings] == ['../"x:00000', '../"x:00000+']
        for each in config.embeddings:
            assert list(each.sprite.single_image_dim) == [4, 4]
            assert (run / each.tensor_path).resolve().parent.parent == run / "00000"
            assert (run / each.sprite.image_path).read_bytes()[16:24] == b"\0\0\0\x08" * 2

    def test_bad_input_writes_nothing(self, writer, run):
        for arguments in ([[1, 2]], [[[1], [2]], ["a"]], [[[1], [2]], [["a"], ["b", "c"]]]):
            with pytest.raises(ValueError, match="'default'"):
                writer.add_embedding(*arguments)
        assert len(os.listdir(run)) == 1


def test_a_later_writers_hparams_do_not_land_on_earlier_ones(run):
    for rates in ([1, 2], [3, 1]):
        writer = SummaryWriter(run, backend="python")
        with one_warning("already holds other hyperparameters"), writer:
            for lr in rates:
                writer.add_hparams({"lr": lr})
    found = [hparams_in(run / name) for name in (".", "hparams-2", "hparams-3")]
    assert found == [[{"lr": 1}] * 2, [{"lr": 2}], [{"lr": 3}]]


def test_a_writer_without_files_exports_none(run, tmp_path):
    SummaryWriter(run, write_to_disk=False).export_scalars_to_json(tmp_path / "all.json")
    assert list(tmp_path.iterdir()) == []
