import math
import random

import pytest
from helpers import needs, one_warning, our_warnings

import tfcompat_summary as tfs
from tfcompat_summary import SummaryWriter

pytestmark = needs("numpy", "no-tensorflow")


def write(folder, points=((0, 1), (1, 2)), tag="y", **hparams):
    with SummaryWriter(folder) as writer:
        if hparams:
            writer.add_hparams(hparams)
        for step, value in points:
            writer.add_scalar(tag, value, step, walltime=100 + 2 * step)


def members(folder, **options):
    with our_warnings() as said:
        groups = tfs.compare(folder, "y", **options)
    assert said == []
    return {name: group.runs for name, group in groups.items()}


def test_read_hparams(tmp_path):
    write(tmp_path / "a", lr=0.1, depth=3, norm=True, name="x")
    write(tmp_path / "b")
    by_run = tfs.read_hparams(tmp_path)
    assert by_run == {"a": {"lr": 0.1, "depth": 3, "norm": True, "name": "x"}}
    assert list(map(type, by_run["a"].values())) == [float, int, bool, str]


def test_hparams_are_found_anywhere_in_a_file(run, monkeypatch):
    with SummaryWriter(run) as writer:
        writer.add_text("note", "x" * 500 + "_hparams_/session_start_info")
        writer.add_scalar("y", 1)
        writer.add_hparams({"lr": 0.5})
    for size in range(20, 60):  # The tag lies across the edge of a block for some of these.
        monkeypatch.setattr("tfcompat_summary.reader.events._SEARCH_BLOCK", size)
        assert tfs.read_hparams(run) == {".": {"lr": 0.5}}


def test_a_rerun_has_its_new_hparams(tmp_path):
    for lr in (0.1, 0.2):
        with SummaryWriter(tmp_path / "a", purge_step=0) as writer:
            writer.add_hparams({"lr": lr})
            writer.add_scalar("y", lr, 0)
    (group,) = tfs.compare(tmp_path, "y", by="lr").values()
    assert group.hparams == {"lr": 0.2} and group.mean == pytest.approx([0.2])


@needs("torch", "tensorboardX")
@pytest.mark.parametrize("library", ["torch.utils.tensorboard", "tensorboardX"])
def test_the_sub_runs_in_which_other_writers_put_hparams(tmp_path, library):
    import importlib

    for depth, seed in [(10, 0), (10, 1), (3, 0), (3, 1)]:
        with importlib.import_module(library).SummaryWriter(f"{tmp_path}/{depth}{seed}") as writer:
            for step in range(3):
                writer.add_scalar("y", depth, step)
            writer.add_hparams({"depth": depth, "seed": seed, "lr": 0.5}, {"y": depth})
    assert repr(sorted(next(iter(tfs.read_hparams(tmp_path).values())).items())) == repr(
        [("depth", 10), ("lr", 0.5), ("seed", 0)]
    )
    assert list(members(tmp_path).items()) == [
        ("depth=3", ["30", "31"]),
        ("depth=10", ["100", "101"]),
    ]


def test_grouping_by_hparams(tmp_path):
    for number, (depth, seed) in enumerate([(10, 0), (10, 1), (3, 0), (3, 1)]):
        write(tmp_path / "abcd"[number], depth=depth, env_seed=seed, lr=0.1, log_dir=f"/{number}")
    assert list(members(tmp_path).items()) == [("depth=3", ["c", "d"]), ("depth=10", ["a", "b"])]
    assert tfs.compare(tmp_path, "y").grouping == "grouped by depth (env_seed, log_dir aside)"
    assert members(tmp_path, by="env_seed") == {"env_seed=0": ["a", "c"], "env_seed=1": ["b", "d"]}
    assert members(tmp_path, by="run", runs=["a", "b"]) == {"a": ["a"], "b": ["b"]}
    assert members(tmp_path, runs="[ab]") == {"all": ["a", "b"]}
    with pytest.raises(ValueError, match="did you mean depth"):
        tfs.compare(tmp_path, "y", by="dept")


@pytest.mark.parametrize("key", ["seed_steps", "num_seed_frames", "agent/seedEpisodes"])
def test_an_amount_of_seed_data_is_a_setting(tmp_path, key):
    for name, amount, seed in [("a", 1, 0), ("b", 1, 1), ("c", 5, 0), ("d", 5, 1)]:
        write(tmp_path / name, seed_everything=seed, **{key: amount})
    assert members(tmp_path) == {f"{key}=1": ["a", "b"], f"{key}=5": ["c", "d"]}


@pytest.mark.parametrize(
    "expected",
    [
        {"ppo": ["ppo-0", "ppo-1"], "sac": ["sac_7"]},
        {"a": ["a/0/tb", "a/1/tb"]},
        {"batch_32": ["batch_32_seed0", "batch_32_seed1"], "batch_64": ["batch_64"]},
        {"lr0.1": ["lr0.1/s1", "lr0.1/s2"], "lr1e-3": ["seed=1,lr1e-3"]},
        {name: [name] for name in ("lr_0.1", "lr_0.2", "lr_1e-3", "lr_1e-4", "td3", "tb_lr0.001")},
        {"a/train": ["a-1/train", "a-2/train"], "a/validation": ["a-1/validation"]},
    ],
)
def test_grouping_by_name(tmp_path, expected):
    for names in expected.values():
        for name in names:
            write(tmp_path / name)
    assert members(tmp_path) == expected


def test_the_parts_of_a_run_are_not_averaged_together(tmp_path):
    for name, lr in [("a", 1), ("b", 1), ("c", 2)]:
        with SummaryWriter(tmp_path / name) as writer:
            writer.add_hparams({"lr": lr})
            writer.add_scalars("y", {"low": 0, "high": 1}, 0)
    groups = members(tmp_path)
    assert list(groups) == ["lr=1, y_high", "lr=1, y_low", "lr=2, y_high", "lr=2, y_low"]
    assert groups["lr=1, y_low"] == ["a/y_low", "b/y_low"]


@needs("pandas", "scipy", "once")
@pytest.mark.parametrize("smoothing", [0, 0.9])
def test_the_numbers_are_those_of_pandas(tmp_path, smoothing):
    import numpy as np
    import pandas as pd
    import scipy.stats

    noise, columns = random.Random(0), []
    for seed in range(4):
        steps = sorted(noise.sample(range(1000), 60))
        values = [noise.randrange(100) for _ in steps]
        write(tmp_path / f"s{seed}", zip(steps, values))
        columns.append(pd.Series(values, steps).ewm(alpha=1 - smoothing).mean())
    table = (
        pd.concat(columns, axis=1).sort_index().interpolate("index", limit_area="inside").dropna()
    )
    (group,) = tfs.compare(tmp_path, "y", smoothing=smoothing).values()
    assert group.steps.tolist() == table.index.tolist()
    mean, std = table.mean(axis=1), table.std(axis=1)
    np.testing.assert_allclose([group.mean, group.std], [mean, std])
    np.testing.assert_allclose(group.band(), [mean, mean - std, mean + std])
    np.testing.assert_allclose(group.band("quartiles"), table.quantile([0.5, 0.25, 0.75], axis=1))
    interval = scipy.stats.t.interval(0.95, 3, mean, table.sem(axis=1))
    np.testing.assert_allclose(group.band("ci"), [mean, *interval], atol=1e-4)


@needs("scipy")
@pytest.mark.parametrize("count", [2, 3, 10, 1000])
def test_the_confidence_interval_is_students(count):
    import numpy as np
    import scipy.stats

    group = tfs.Group({}, [""] * count, np.zeros(1), np.arange(count, dtype=float)[:, None])
    mean, _, high = group.band("ci")
    factor = (high - mean) / group.std * math.sqrt(count)
    assert factor == pytest.approx(scipy.stats.t.ppf(0.975, count - 1), rel=1e-5)


@pytest.mark.parametrize(
    "points, tag, warning, steps, mean",
    [
        ([(0, 2), (10, 4)], "y", "ended early", [0, 10], [1, 7]),
        ([(20, 0), (30, 0)], "y", "began late", [20, 30], [10, 15]),
        ([(0, 0)], "other", "have no 'y'", [0, 10, 20, 30], [0, 10, 20, 30]),
        ([(0, 0), (20, 9), (10, 0), (30, 0)], "y", "go back", [0, 10, 20, 30], [0, 5, 10, 15]),
        ([(0, 0), (30, math.inf)], "y", "infinite", [0, 10, 20, 30], [0] + [math.inf] * 3),
        ([(40, 0)], "y", "share no step", [], []),
    ],
)
def test_an_odd_run_is_named(tmp_path, points, tag, warning, steps, mean):
    write(tmp_path / "a-1", [(step, step) for step in (0, 10, 20, 30)])
    write(tmp_path / "a-2", points, tag)
    with one_warning(warning, "a-2"):
        group = tfs.compare(tmp_path, "y")["a"]
    assert (group.steps.tolist(), group.mean.tolist()) == (steps, mean)
    assert [len(curve) for curve in group.band("quartiles")] == [len(steps)] * 3


def test_a_single_run_has_no_deviation(run):
    write(run)
    (group,) = tfs.compare(run, "y").values()
    assert group.mean.tolist() == [1, 2] and all(map(math.isnan, group.std))


def test_time_as_the_axis(tmp_path):
    write(tmp_path / "a-1", [(0, 0), (4, 8)])
    write(tmp_path / "a-2", [(50, 0), (51, 4), (54, 4)])
    group = tfs.compare(tmp_path, "y", axis="time")["a"]
    assert (group.steps.tolist(), group.mean.tolist()) == ([0, 2, 8], [0, 3, 6])


def test_the_loggers_folders_with_and_without_events(fresh_logger, tmp_path):
    for name, formats, offset in [("ppo-0", ["csv"], 0), ("ppo-1", ["csv", "tensorboard"], 2)]:
        fresh_logger.configure(tmp_path / "runs" / name, formats)
        for step in (100, 200):
            fresh_logger.logkvs({"y": step + offset, "total_timesteps": step})
            fresh_logger.dumpkvs()
    group = tfs.compare("runs", "y", step_key="total_timesteps")["ppo"]
    assert sorted(group.runs) == ["ppo-0", "ppo-1/tb"]
    assert (group.steps.tolist(), group.mean.tolist()) == ([100, 200], [101, 201])
    with one_warning("--step-key total_timesteps"):
        assert tfs.compare("runs", "y")["ppo"].steps.tolist() == [1, 2]
    with our_warnings(), pytest.raises(ValueError, match="ppo-0 has no wall times"):
        tfs.compare("runs", "y", axis="time")


@pytest.mark.parametrize("name", ["{}.csv", "{}/log.csv"])
def test_several_tables(tmp_path, name):
    files = [tmp_path / name.format(run) for run in ("a_1", "a_2", "b_1")]
    for file in files:
        file.parent.mkdir(exist_ok=True)
        file.write_text("y\n1\n2\n")
    assert members(files) == {"a": ["a_1", "a_2"], "b": ["b_1"]}


def test_a_table_above_or_in_a_run_is_not_another_run(tmp_path):
    write(tmp_path / "a-1")
    (tmp_path / "a-1" / "csv").mkdir()
    for name in ("results.csv", "a-1/csv/metrics.csv"):
        (tmp_path / name).write_text("y\n5\n")
    assert members(tmp_path) == {"a": ["a-1"]}


@needs("posix")
def test_tables_behind_links(tmp_path, run):
    (tmp_path / "store").mkdir()
    (tmp_path / "store" / "0.monitor.csv").write_text("y\n5\n")
    run.mkdir()
    (run / "a-1").symlink_to(tmp_path / "store")
    (run / "loop").symlink_to(run)
    assert members(run) == {"a": ["a-1"]}


def test_bad_arguments(tmp_path):
    with pytest.raises(FileNotFoundError, match="no run or table"):
        tfs.compare(tmp_path, "y")
    write(tmp_path, tag="train/return")
    with pytest.raises(ValueError, match="did you mean train/return"):
        tfs.compare(tmp_path, "return")
    for options in ({"smoothing": 1}, {"axis": "epoch"}, {"runs": "z"}, {"step_key": "z"}):
        with pytest.raises(ValueError):
            tfs.compare(tmp_path, "train/return", **options)


def test_the_repr_is_short(tmp_path):
    write(tmp_path / "a", [(step, 0) for step in range(500)])
    assert repr(tfs.compare(tmp_path, "y")).splitlines()[1:] == [
        "  a: <Group: 1 run(s), 500 steps from 0 to 499>"
    ]
