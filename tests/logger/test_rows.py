"""What goes into a row, and how each format shows it."""

import csv
import io
import json
import math
import random
import time
from decimal import Decimal

import judge
import pytest
from helpers import needs, our_warnings


@pytest.fixture
def logger(fresh_logger, run):
    fresh_logger.configure(run, ["log", "csv", "json", "tensorboard"])
    return fresh_logger


def dump(logger, row):
    logger.logkvs(row)
    return logger.dumpkvs()


def csv_rows(run):
    with open(run / "progress.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def json_rows(run):
    return [json.loads(line) for line in (run / "progress.json").read_text().splitlines()]


def test_means_last_values_and_the_returned_row(logger):
    for value in (1, None, 2, 6):
        logger.logkv_mean("mean", value)
        logger.record_tabular("last", value)
    assert logger.getkvs() == {"mean": 3, "last": 6}
    assert logger.dump_tabular() == {"mean": 3, "last": 6}
    logger.logkv_mean("mean", 10)
    assert logger.dumpkvs() == {"mean": 10}


def test_any_python_value(logger, run):
    cyclic = []
    cyclic.append(cyclic)
    row = {"s": "hi", "n": None, 3: True, "d": {"a": 1}, "o": range(2), "x": Decimal("0.5")}
    row.update(c=cyclic, m=["a", 1], spelled="-1.5", b=b"raw", bad="\ud800")
    assert dump(logger, row).keys() == row.keys()
    assert json_rows(run) == [
        {
            "s": "hi",
            "n": None,
            "3": True,
            "d": {"a": 1},
            "o": "range(0, 2)",
            "x": 0.5,
            "c": "[[...]]",
            "m": ["a", 1],
            "spelled": "-1.5",
            "b": "raw",
            "bad": r"\ud800",
        }
    ]
    (found,) = csv_rows(run)
    assert [found[key] for key in ("s", "n", "3", "d", "spelled")] == [
        "hi",
        "",
        "True",
        '{"a": 1}',
        "-1.5",
    ]
    assert judge.scalars(run / "tb") == {
        key: [(1, number)] for key, number in [("3", 1), ("d/a", 1), ("x", 0.5), ("spelled", -1.5)]
    }
    assert set(judge.texts(run / "tb")) == {"s", "o", "c", "m", "b", "bad"}


@needs("numpy")
def test_arrays_and_the_callers_dict(logger, run):
    import numpy as np

    row = {"f": np.float32(0.1), "i": np.int64(3), "one": np.ones((1, 1)), "v": np.arange(3)}
    before = dict(row)
    for output in logger.get_current().output_formats:
        output.writekvs(row)
    assert all(row[key] is before[key] for key in before)
    assert csv_rows(run) == [{"f": "0.1", "i": "3", "one": "1.0", "v": "[0, 1, 2]"}]
    assert json_rows(run) == [{"f": float(row["f"]), "i": 3, "one": 1, "v": [0, 1, 2]}]
    assert judge.points(run / "tb", "v")[0].value["histo"]["sum"] == 3


def assert_tensors_are_logged(logger, run, tensor):
    logger.logkv_mean("mean", tensor(1.0))
    logger.logkv_mean("mean", tensor(2.0))
    dump(logger, {"t": tensor(0.5), "v": tensor([1.0, 2.0])})
    assert csv_rows(run) == [{"mean": "1.5", "t": "0.5", "v": "[1.0, 2.0]"}]
    assert judge.scalars(run / "tb") == {"mean": [(1, 1.5)], "t": [(1, 0.5)]}
    assert "| t    | 0.5 " in (run / "log.txt").read_text()


@needs("tf2")
def test_tensorflow_tensors(logger, run):
    import tensorflow as tf

    assert_tensors_are_logged(logger, run, tf.constant)


@needs("torch")
def test_torch_tensors(logger, run):
    import torch

    assert_tensors_are_logged(logger, run, lambda x: torch.tensor(x, requires_grad=True))


def test_the_box(fresh_logger):
    stream = io.StringIO()
    long = "k" * 30
    row = {"b": 1234.5, "A": 123456, long + "1": "x\n\x1b[2J", long + "2": None}
    fresh_logger.HumanOutputFormat(stream).writekvs(row)
    assert stream.getvalue().splitlines() == [
        "-" * 47,
        "| A                              | 123456     |",
        "| b                              | 1.23e+03   |",
        r"| kkkkkkkkkkkkkkkkkkkkkkkkkkk... | x\n\x1b[2J |",
        "| kkkkkkkkkkkkkkkkkkkkkkkkkkk... | None       |",
        "-" * 47,
    ]


def test_an_ascii_terminal(fresh_logger):
    stream = io.TextIOWrapper(io.BytesIO(), "ascii", newline="")
    fresh_logger.HumanOutputFormat(stream).writeseq(["é", "ok"])
    assert stream.buffer.getvalue() == b"\\xe9 ok\n"


def test_levels(logger, run):
    logger.debug("hidden")
    logger.info("two", 2)
    logger.set_level(logger.ERROR)
    logger.warn("hidden")
    logger.error("shown")
    logger.set_level(logger.DISABLED)
    dump(logger, {"x": 1})
    assert (run / "log.txt").read_text().splitlines()[2:] == ["two 2", "shown"]
    assert csv_rows(run) == []


def test_profiling(logger):
    @logger.profile("a")
    def work():
        """Sleeps."""
        time.sleep(0.01)
        return 5

    assert work() == work() == 5 and work.__doc__ == "Sleeps."
    with logger.profile_kv("b"), logger.ProfileKV("c"):
        time.sleep(0.01)
    row = logger.dumpkvs()
    assert row["wait_a"] >= 0.02 and row["wait_b"] >= row["wait_c"] >= 0.01


def test_an_empty_dump_is_a_row_and_a_step(logger, run):
    for row in ({}, {"x": 1}, {}, {"x": 2}):
        dump(logger, row)
    assert [row["x"] for row in csv_rows(run)] == ["", "1", "", "2"]
    assert judge.scalars(run / "tb") == {"x": [(2, 1), (4, 2)]}


def test_a_failing_format_does_not_cost_the_others_their_row(logger, run):
    class Closed(logger.KVWriter):
        def writekvs(self, kvs):
            kvs.clear()
            raise BrokenPipeError

    logger.get_current().output_formats.insert(0, Closed())
    with pytest.raises(BrokenPipeError):
        dump(logger, {"x": 1})
    assert csv_rows(run) == [{"x": "1"}]


def test_a_subclass_that_changes_its_row_changes_no_other(logger, run):
    class Annotated(logger.CSVOutputFormat):
        def writekvs(self, kvs):
            kvs["note"] = "a,b"
            super().writekvs(kvs)

    logger.get_current().output_formats.insert(0, Annotated(run / "own.csv"))
    dump(logger, {"x": 1})
    assert (run / "own.csv").read_text() == 'note,x\n"a,b",1\n'
    assert csv_rows(run) == [{"x": "1"}]


FORMULAS = ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", " =1", "'=1", "-"]
AWKWARD = ["a,b", 'say "hi"', "two\nlines", "cr\rlf\r\n", "#1", "a;b", "007", "NA", "'", "é\0"]


def test_formulas_stay_text(logger, run):
    logger.configure(run, ["csv"])
    for text in FORMULAS:
        dump(logger, {"=key": text, "n": -1})
    assert csv_rows(run) == [{"'=key": "'" + text, "n": "-1"} for text in FORMULAS]


@needs("pandas")
def test_read_csv_and_read_json_give_back_what_was_logged(logger, run):
    logger.configure(run, ["csv", "json"])
    noise = random.Random(0)
    texts = FORMULAS + AWKWARD
    rows = [{text: text} for text in texts]
    for _ in range(100):
        keys = noise.sample(texts, 3)
        rows.append({key: "".join(noise.choices("a,\"\n\r='#;\t |-", k=4)) for key in keys})
    rows.append({"number": -0.1, "whole": 2**40, "infinite": -math.inf})
    for row in rows:
        dump(logger, row)
    for frame in (logger.read_csv(run / "progress.csv"), logger.read_json(run / "progress.json")):
        assert [dict(row.dropna()) for _, row in frame.iterrows()] == rows


@needs("tensorflow")
def test_a_symbolic_tensor_is_not_logged_in_silence(logger):
    import tensorflow as tf

    with tf.Graph().as_default(), our_warnings() as texts:
        dump(logger, {"loss": tf.constant(1.0)})
    assert texts and all("'loss'" in text and "belongs to a graph" in text for text in texts)


@needs("tensorboard", "no-tensorflow")
@pytest.mark.parametrize("text", ["data/*/seed_*/__init__.py", "<Agent at 0x1>", "- 1", "ppo_v2"])
def test_tensorboard_shows_text_letter_for_letter(fresh_logger, run, text):
    import html
    import re

    from tensorboard.plugin_util import markdown_to_safe_html

    fresh_logger.configure(run, "tensorboard")
    fresh_logger.logkv("files", text)
    fresh_logger.dumpkvs()
    ((_, stored),) = judge.texts(run / "tb")["files"]
    assert html.unescape(re.sub("<.*?>", "", markdown_to_safe_html(stored))).strip() == text


@needs("numpy")
def test_a_mean_leaves_out_masked_values(fresh_logger, run):
    import numpy as np

    fresh_logger.configure(run, [])
    first, second = (
        np.ma.array([1, 99, 99], mask=[0, 1, 1]),
        np.ma.array([3, 4, 99], mask=[0, 0, 1]),
    )
    for vector, number in [(first, np.ma.masked), (second, 2), (first, first[1:2])]:
        fresh_logger.logkv_mean("vector", vector)
        fresh_logger.logkv_mean("list", [vector, second])
        fresh_logger.logkv_mean("number", number)
    row = fresh_logger.dumpkvs()
    np.testing.assert_allclose(row["vector"], [5 / 3, 4, np.nan])
    np.testing.assert_allclose(row["list"], [[5 / 3, 4, np.nan], [3, 4, np.nan]])
    assert row["number"] == 2
    fresh_logger.logkv_mean("vector", [7, 8, 9])
    assert fresh_logger.dumpkvs()["vector"].tolist() == [7, 8, 9]
