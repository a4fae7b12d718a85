"""The tables of other tools, and of our own logger and `export`, through `convert`."""

import json
import math
import random

import judge
import pytest
from helpers import float32, needs

from tfcompat_summary import SummaryWriter, read_hparams

pytestmark = needs("no-tensorflow")

LOSS = [(10, 3), (20, 2.5)]
RAY = {"time_total_s": 1.0, "timestamp": 1700000000, "config": {"lr": 0.1}}
LAYOUTS = {
    "metrics.csv": "epoch,loss,step,val\n0,3,10,\n0,,10,7\n1,2.5,20,\n",
    "progress.csv": "loss,timesteps_total,training_iteration,timestamp,time_total_s\n"
    "3,10,1,1700000000,1.0\n2.5,20,2,1700000001,2.0\n",
    "result.json": "".join(
        json.dumps({"loss": loss, "training_iteration": step, **RAY}) + "\n" for step, loss in LOSS
    ),
    "metrics.jsonl": "".join(json.dumps({"step": x, "loss": y}) + "\n" for x, y in LOSS),
    "trainer_state.json": json.dumps(
        {"global_step": 20, "log_history": [{"loss": y, "step": x} for x, y in LOSS]}, indent=2
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_known_table_is_found_and_brings_its_steps(cli, tmp_path, run, name):
    (tmp_path / "log").mkdir()
    (tmp_path / "log" / name).write_text(LAYOUTS[name])
    assert name in cli("doctor", "log", status=1).out
    assert cli("convert", "log", run).err == ""
    assert judge.scalars(run)["loss"] == LOSS


def test_ray_brings_its_times_and_configuration(cli, tmp_path, run):
    (tmp_path / "result.json").write_text(LAYOUTS["result.json"])
    cli("convert", "result.json", run)
    assert judge.points(run, "loss")[0].wall_time == 1700000000
    assert read_hparams(run) == {".": {"lr": 0.1}}


def test_the_latest_checkpoint_has_the_history(cli, tmp_path, run):
    for step, state in ((900, '{"log_history": []}'), (1000, LAYOUTS["trainer_state.json"])):
        (tmp_path / "log" / f"checkpoint-{step}").mkdir(parents=True)
        (tmp_path / "log" / f"checkpoint-{step}" / "trainer_state.json").write_text(state)
    cli("convert", "log", run)
    assert judge.scalars(run)["loss"] == LOSS


@pytest.mark.parametrize(
    "name, table, steps",
    [
        ("keras.csv", "epoch,loss,val_loss\n0,3,NA\n1,2.5,4\n", [0, 1]),
        ("results.csv", "   epoch,    loss\n       0,       3\n       1,     2.5\n", [0, 1]),
        ("METRICS.CSV", "Step,loss\n4,3\n8,2.5\n", [4, 8]),
        ("state.json", '{"log_history": [{"loss": 3, "step": "4"}]}', [4]),
        ("progress.csv", "epoch,loss\n0,3\n1,2.5\n", [1, 2]),
        ("training.csv", "loss,epoch\n3,0\n2.5,1\n", [0, 1]),
        ("batches.csv", "epoch,loss\n0,3\n0,2.5\n", [1, 2]),
        ("history.json", '{"loss": [3, 2.5], "acc": [0.5, 1]}', [1, 2]),
        ("settings.json", '{"name": "a", "seed": 1, "loss": [3, 2.5]}', [1, 2]),
        ("epochs.json", '{"10": {"loss": 3}, "20": {"loss": 2.5}}', [1, 2]),
        ("pandas.json", '{"loss": {"0": 3, "1": 2.5}}', [1, 2]),
        ("nested.json", '{"seed": 1, "log": {"rows": [{"loss": 3}, {"loss": 2.5}]}}', [1, 2]),
    ],
)
def test_whose_steps_are_counted(cli, tmp_path, run, name, table, steps):
    (tmp_path / name).write_text(table)
    assert cli("convert", name, run).err == ""
    assert judge.scalars(run)["loss"] == list(zip(steps, [3, 2.5]))


def test_no_list_in_a_json_object_is_lost_in_silence(cli, tmp_path, run):
    (tmp_path / "a.json").write_text('{"lr": 0.5, "train": {"loss": [3, 2]}, "val": {"loss": [4]}}')
    cli("convert", "a.json", run)
    expected = {"lr": [(1, 0.5)], "train/loss": [(1, 3), (2, 2)], "val/loss": [(1, 4)]}
    assert judge.scalars(run) == expected
    (tmp_path / "b.json").write_text('{"loss": [3, 2], "evals": [{"acc": 1}]}')
    assert "['loss'] are left out" in cli("convert", "b.json", "b").err
    (tmp_path / "c.jsonl").write_text('{"loss": 3, "weights": [1, 2]}\n')
    cli("convert", "c.jsonl", "c")
    assert judge.scalars(tmp_path / "c") == {"loss": [(1, 3)]}


@pytest.mark.parametrize(
    "table",
    [
        "[[1700000000.5, 10, 3], [1700000001.5, 20, 2.5]]",
        "Wall time,Step,Value\r\n1700000000.5,10,3\r\n1700000001.5,20,2.5\r\n",
        "Wall time,Step,Value,Note\n1700000000.5,10,3,\n1700000001.5,20,2.5,best\n",
        "WALL TIME;STEP;Value\n1700000000,5;10;3\n1700000001,5;20;2,5\n",
    ],
)
def test_a_download_from_tensorboard(cli, tmp_path, run, table):
    (tmp_path / "download").write_bytes(table.encode())
    cli("convert", "download", run)
    assert judge.scalars(run) == {"Value": LOSS}
    assert [point.wall_time for point in judge.points(run)][:2] == [1700000000.5, 1700000001.5]


def test_a_column_that_looks_like_the_step_gets_a_hint(cli, tmp_path, run):
    (tmp_path / "progress.csv").write_text("epoch,loss,total_timesteps\n0,3,10\n1,2.5,20\n")
    assert "--step-key total_timesteps" in cli("convert", ".", run).out
    assert judge.scalars(run)["loss"] == [(1, 3), (2, 2.5)]
    assert "--step-key" not in cli("convert", "progress.csv", "b", "--step-key", "epoch").out


def test_monitor_files_are_one_run_in_the_order_of_time(cli, tmp_path, run):
    (tmp_path / "0.monitor.csv").write_text('#{"t_start": 100}\nr,l,t\n1,10,1.0\n3,10,5.0\n')
    (tmp_path / "1.monitor.csv").write_text('#{"t_start": 102}\nr,l,t\n2,5,1.0\n')
    cli("convert", ".", run, "--step-key", "timesteps")
    assert judge.scalars(run)["r"] == [(10, 1), (15, 2), (25, 3)]


@pytest.mark.parametrize("name", ["progress.csv", "renamed.csv"])
@pytest.mark.parametrize("rows", [1, 2])
def test_text_never_decides_the_decimal_mark(cli, tmp_path, run, name, rows):
    lines = ["gpus,loss,norm\n", '"0,1",2.345,none\n', '"0,1",1.872,none\n']
    (tmp_path / name).write_text("".join(lines[: rows + 1]))
    if name == "renamed.csv" and rows == 1:  # Nothing shows that "0,1" is a constant.
        assert "line 2: '2.345' may be" in cli("convert", name, run, status=2).err
        return
    cli("convert", name, run)
    assert judge.scalars(run) == {"loss": [(1, float32(2.345)), (2, float32(1.872))][:rows]}
    assert [texts[0][1] for texts in judge.texts(run).values()] == ["0,1", "none"]


@pytest.mark.parametrize(
    "table, message, status",
    [
        ("a,b,0.5,7\n1,2,3,4\n", "line 1: a column is named '0.5'", 0),
        ("a,b,ca,b2\n1,2,3\n4,5,6\n", "line 2: fewer fields than the header on line 1", 0),
        ("a,b,a,b\n1,2\n", "line 1: 2 columns are named 'a'", 2),
        ("\0" * 8 + "a,b\n1,2\n", "line 1: a crash", 2),
        ("a,b\n1,2\n" + "\0" * 8 + "3,4\n", "line 3: a crash", 2),
        ('{"a": [{"x": 1}], "b": [{"x": 2}]}', "several lists of rows", 2),
        ("[[1, 2], [3, 4]]", "expected one JSON object for each row", 2),
        ("version https://git-lfs.github.com/spec/v1\nsize 5\n", "git lfs pull", 2),
    ],
)
def test_what_cannot_be_trusted_is_named(cli, tmp_path, run, table, message, status):
    (tmp_path / "t.csv").write_text(table)
    assert message in cli("convert", "t.csv", run, status=status).err


TEXTS = ["none", "N/A", "-", "007", "0,1", "2,3", "1,234", "5%", "(5)", "a;b", "=x", "#1", 'é\n"']
KEYS = ["loss", "step", "epoch", "a, b", "x;y", " t", "#k", "=f", "r", "l", "Value", "eval/acc"]


def random_number(noise):
    return noise.choice(
        [noise.randrange(-5, 5000), noise.randrange(1000, 9999) / 1000, noise.gauss(0, 1e-6)]
    )


@pytest.mark.parametrize("seed", range(40))
def test_what_the_logger_writes_converts_to_the_same_values(cli, fresh_logger, run, seed):
    noise = random.Random(seed)
    keys = noise.sample(KEYS, noise.randint(2, 5))
    fresh_logger.configure(run, ["csv", "json"])
    scalars, texts = {}, {}
    for step in range(1, noise.randint(2, 6)):
        for key in [keys[0], *noise.sample(keys[1:], noise.randrange(len(keys)))]:
            # A column holds either text or numbers.
            if (keys.index(key) + seed) % 3 == 0:
                value = noise.choice(TEXTS)
                texts.setdefault(key, []).append((step, value))
            else:
                value = random_number(noise)
                scalars.setdefault(key, []).append((step, float32(value)))
            fresh_logger.logkv(key, value)
        fresh_logger.dumpkvs()
    for name in ("progress.csv", "progress.json"):
        cli("convert", run / name, name)
        assert judge.scalars(name) == scalars
        assert judge.texts(name) == texts


@needs("numpy")
@pytest.mark.parametrize("layout", [[], ["--wide"]])
@pytest.mark.parametrize("ending", ["csv", "tsv", "json", "jsonl"])
@pytest.mark.parametrize("seed", range(4))
def test_what_export_writes_converts_to_the_same_runs(cli, tmp_path, seed, ending, layout):
    noise = random.Random(seed)
    tags = [*TEXTS, *KEYS, "step'", "run", "hparams/lr", "1", "True", "100%"]
    names = noise.sample(["a", "007", "lr=0,1", "b/seed 1", "none", "1.5"], 2)
    for name in names:
        with SummaryWriter(tmp_path / "runs" / name) as writer:
            writer.add_hparams({"lr": noise.random(), "depth": 3, "norm": "none", "bias": True})
            for tag in noise.sample(tags, 8):
                for step in sorted(noise.choices(range(-1, 9), k=3)):
                    value = noise.choice([random_number(noise)] * 3 + [math.nan, -math.inf])
                    writer.add_scalar(tag, value, step, walltime=1700000000.125 + step)
    cli("export", "runs", "--hparams", *layout, "-o", f"table.{ending}")
    assert cli("convert", f"table.{ending}", "copy").err == ""

    def points(folder):
        scalars = [point for point in judge.points(folder) if "simple_value" in point.value]
        return repr(sorted(scalars, key=lambda point: point.tag))

    for name in names:
        assert points(tmp_path / "copy" / name) == points(tmp_path / "runs" / name)
    assert read_hparams("copy") == read_hparams("runs")


@needs("numpy")
@pytest.mark.parametrize("layout", [[], ["--wide"]])
@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl"])
def test_hyperparameters_that_are_text_stay_text(cli, tmp_path, ending, layout):
    texts = [*TEXTS, "1.10", "", " ", "3", "-1", "'-1", "1e3", "nan", "True", "[1]", '"', "1 000"]
    for name, values in [("a", texts), ("b", texts[::-1]), ("c", [0.5, 3, True] * 5)]:
        with SummaryWriter(tmp_path / "runs" / name) as writer:
            writer.add_hparams({f"key {number}": value for number, value in enumerate(values)})
            writer.add_scalar("loss", 1.234, 1)
    cli("export", "runs", "--hparams", *layout, "-o", f"table.{ending}")
    assert cli("convert", f"table.{ending}", "copy").err == ""
    assert json.dumps(read_hparams("copy"), sort_keys=True) == json.dumps(
        read_hparams("runs"), sort_keys=True
    )


def test_quotes_around_every_cell_make_no_text(cli, tmp_path):
    rows = ["run,tag,step,wall_time,value,hparams/lr".split(","), "a,x,1,2.0,3.0,0.5".split(",")]
    (tmp_path / "t.csv").write_bytes("".join('"%s"\n' % '","'.join(row) for row in rows).encode())
    cli("convert", "t.csv", "copy")
    assert read_hparams("copy") == {"a": {"lr": 0.5}}


@pytest.mark.parametrize(
    "table",
    [
        'run,tag,step,wall_time,value\na,007,"2,000",5.5,"1,234.5"\na,007,3000,6.5,\n',
        "Run, Tag, Step, Wall time, Value\na, 007, 2000, 5.5, 1234.5\n",
        "run;tag;step;wall_time;value\r\na;007;2.000;5,5;1.234,5\r\n",
        "007,step,wall_time,run\n1234.5,2000,5.5,a\n",
        "Run;Step;Wall time;007\r\na;2000;5,5;1234,5\r\n",
    ],
)
def test_an_export_that_was_saved_again(cli, tmp_path, table):
    (tmp_path / "t.csv").write_bytes(table.encode())
    assert cli("convert", "t.csv", "copy").err == ""
    assert judge.scalars(tmp_path / "copy" / "a") == {"007": [(2000, 1234.5)]}


@pytest.mark.parametrize("rows", ['"1,234.5",-2\n1,\u22123\n', '"1234,50",-2\n1,-3\n'])
def test_the_loggers_table_that_was_saved_again(cli, tmp_path, run, rows):
    (tmp_path / "progress.csv").write_bytes(f"a,b\n{rows}".encode())
    assert cli("convert", "progress.csv", run).err == ""
    assert judge.scalars(run) == {"a": [(1, 1234.5), (2, 1)], "b": [(1, -2), (2, -3)]}


def test_columns_with_different_decimal_marks(cli, tmp_path, run):
    (tmp_path / "t.csv").write_text("a;b\n0.5;0,25\n1.5;0,75\n")
    assert cli("convert", "t.csv", run).err == ""
    assert judge.scalars(run) == {"a": [(1, 0.5), (2, 1.5)], "b": [(1, 0.25), (2, 0.75)]}
    (tmp_path / "t.csv").write_text("a;b;c\n0.5;0,25;1.000\n1.5;0,75;2.000\n")
    assert "line 2: '1.000' may be" in cli("convert", "t.csv", "other", status=2).err


def test_a_run_in_a_table_cannot_lead_outside_the_target(cli, tmp_path):
    (tmp_path / "t.csv").write_text("run,tag,step,wall_time,value\n../up,x,1,2.0,3.0\n")
    cli("convert", "t.csv", "copy")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy", "t.csv"]
    assert judge.scalars(tmp_path / "copy" / ".%2E" / "up") == {"x": [(1, 3)]}
