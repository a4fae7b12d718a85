"""Which runs `compare` averages, and what it says of the others."""

import shlex
import socket

import pytest
from helpers import needs, one_warning, our_warnings
from test_compare import members, write

import tfcompat_summary as tfs
from tfcompat_summary.cli import main

pytestmark = needs("numpy", "no-tensorflow")


def rising(steps, offset=0):
    return [(step, step + offset) for step in steps]


@pytest.fixture
def environments(tmp_path):
    for environment, level in [("CartPole", 400), ("Acrobot", -100)]:
        for lr, seed in [(1, 0), (1, 2), (5, 0), (5, 2)]:
            folder = tmp_path / environment / f"lr{lr}_seed{seed}"
            write(folder, [(0, level + lr + seed)], lr=lr, seed=seed)
    return tmp_path


def means(folder, **options):
    return {name: group.mean[-1] for name, group in tfs.compare(folder, "y", **options).items()}


def test_the_same_settings_in_other_folders_are_other_experiments(environments):
    assert means(environments) == {
        "lr=1, Acrobot": -98,
        "lr=1, CartPole": 402,
        "lr=5, Acrobot": -94,
        "lr=5, CartPole": 406,
    }
    with one_warning("same seed", "Acrobot/lr1_seed0 and CartPole/lr1_seed0"):
        assert means(environments, by="lr") == {"lr=1": 152, "lr=5": 156}


@pytest.mark.parametrize(
    "group, names",
    [
        ("ppo", "ppo_seed0_1 ppo_seed1_1 ppo_seed2_2"),
        ("ppo", "ppo-42 ppo-43 ppo-44"),
        ("ppo", "seed0/ppo seed10/ppo"),
        ("ppo", "ppo/2024-01-01_10-00-00_seed1 ppo/2024-01-02_11-00-00_seed2"),
        ("ppo", "ppo/ppo_s0 ppo/ppo_s10"),
        ("base", "base_seed0/runs/Dec29_04-44-40_one base_seed1/runs/Dec29_04-44-41_other"),
        ("Pong-v5__dqn", "Pong-v5__dqn__1__1700000000 Pong-v5__dqn__2__1700000100"),
        ("mlp_2", "mlp_2_seed0 mlp_2_seed1"),
        ("all", "run1 run2"),
    ],
)
def test_names_that_differ_only_in_a_seed(tmp_path, group, names):
    for name in names.split():
        write(tmp_path / name)
    assert members(tmp_path) == {group: names.split()}


def test_a_guess_at_the_seed_is_declared(tmp_path):
    for name in ("a_1", "a_2", "b_seed1", "b_seed2"):
        write(tmp_path / name)
    guess = "grouped by path, with the runs' numbers taken for seeds"
    assert tfs.compare(tmp_path, "y", runs="a*").grouping == guess
    assert tfs.compare(tmp_path, "y", runs="b*").grouping == "grouped by path"


@pytest.mark.parametrize(
    "names",
    [
        "batch_32 batch_64",
        "layers_1 layers_2 layers_3",
        "nstep_1 nstep_2 nstep_3",
        "CartPole-v0 CartPole-v1",
        "resnet18 resnet34",
        "mlp_2_seed0 mlp_3_seed1",
        "qwen_1.5 qwen_2.5",
    ],
)
def test_a_number_that_is_a_setting(tmp_path, names):
    for name in names.split():
        write(tmp_path / name)
    assert list(members(tmp_path).values()) == [[name] for name in names.split()]


@pytest.mark.parametrize(
    "runs",
    [
        {name: {} for name in names.split()}
        for names in (
            "20250101-101500/train 20250101-164500/train",
            "ppo/20240101-120000 ppo/20240101-130000",
            "2024-01-01/10-00-00 2024-01-02/11-30-00",
            "Dec29_04-44-40_host Dec30_05-14-41_host",
            "a+b(1)_1700000000 a+b(1)_1700000001",
            "2024-01-01/10-00-00/0 2024-01-01/10-00-00/1",
            "vit_s16 vit_s32",
            "resnet_18 resnet_34 resnet_50",
            "unet_1 unet_2 unet_4",
            "gpt-2 gpt-3",
            "PPO_1 PPO_2",
            "version_0 version_1",
            "ppo_seed0_1 ppo_seed0_2",
        )
    ]
    + [
        {"version_0": {"lr": 1, "seed": 1}, "version_1": {"lr": 1, "seed": 1}},
        {"ppo": {"lr": 1, "seed": 1}, "sac": {"lr": 1, "seed": 2}},
        {"a": {"exp_name": "ppo", "seed": 1}, "b": {"exp_name": "sac", "seed": 2}},
    ],
    ids=" ".join,
)
def test_in_doubt_runs_stay_apart_and_the_printed_option_joins_them(tmp_path, capsys, runs):
    for name, hparams in runs.items():
        write(tmp_path / name, **hparams)
    with our_warnings() as said:
        assert len(tfs.compare(tmp_path, "y")) == len(runs)
    (advice,) = said
    option = shlex.split(advice.partition("To average them, add ")[2])
    assert main(["compare", str(tmp_path), "--tag=y", *option]) == 0
    (row,) = capsys.readouterr().out.splitlines()[2:]
    assert f" {len(runs)}  2 " in row


def test_the_printed_option_joins_nothing_else(tmp_path):
    for number, (lr, seed) in enumerate([(1, 0), (1, 0), (2, 0), (2, 1)]):
        write(tmp_path / f"version_{number}", lr=lr, seed=seed)
    with one_warning("same seed: version_0, version_1.", "add --by lr"):
        groups = tfs.compare(tmp_path, "y")
    assert list(groups) == ["lr=1, version_0", "lr=1, version_1", "lr=2"]


@pytest.mark.parametrize(
    "key, values",
    [
        ("seed_model", ["bert", "gpt"]),
        ("num_seed", [3, 5]),
        ("use_seed", [False, True]),
        ("num_workers", [2, 64]),
        ("data_root_dir", ["/cifar/train", "/mnist/train"]),
    ],
)
def test_a_setting_that_looks_like_bookkeeping(tmp_path, key, values):
    for seed, value in enumerate(values):
        write(tmp_path / f"version_{seed}", seed=seed, **{key: value})
    assert list(members(tmp_path)) == [f"{key}={value}" for value in values]


def test_a_run_with_settings_is_not_averaged_with_one_without(tmp_path):
    write(tmp_path / "version_0", lr=1)
    write(tmp_path / "version_1")
    with one_warning("kept apart"):
        assert list(tfs.compare(tmp_path, "y")) == ["version_0", "version_1"]


@pytest.mark.parametrize(
    "first, second, other, settings",
    [
        ("version_0", "version_2", "version_1", lambda seed: {"lr": 1, "seed": seed}),
        ("s0/20240101-120000", "s0/20240102-120000", "s1/20240101-120000", lambda seed: {}),
        ("a_seed0", "a_seed0_resumed", "a_seed1", lambda seed: {}),
    ],
)
def test_a_resumed_run_is_one_run(tmp_path, first, second, other, settings):
    write(tmp_path / first, rising(range(30)), **settings(0))
    write(tmp_path / second, rising(range(25, 40), offset=100), **settings(0))
    write(tmp_path / other, rising(range(40)), **settings(1))
    with one_warning("resumed", f"{first} + {second}"):
        (group,) = tfs.compare(tmp_path, "y").values()
    assert group.values.tolist() == [[*range(25), *range(125, 140)], list(range(40))]


def test_a_second_start_is_not_a_resumed_run(tmp_path):
    write(tmp_path / "version_0", rising(range(10, 300, 10)), seed=0)
    write(tmp_path / "version_1", rising(range(25, 600, 10)), seed=0)
    with one_warning("same seed"):
        assert len(tfs.compare(tmp_path, "y")) == 2


def test_a_rule_has_the_last_word(environments):
    expected = {"Acrobot": -96, "CartPole": 404}
    with our_warnings() as said:
        assert means(environments, group=r"^(\w+)/") == expected
        assert means(environments, group=lambda run: run.split("/")[0]) == expected
        assert means(environments, group=r"lr\d") == {"lr1": 152, "lr5": 156}
        assert means(environments, group="^(.)", by="seed")["seed=2, C"] == 405
    assert said == []
    with one_warning("misses these runs", "Acrobot/lr1_seed0"):
        assert means(environments, group="Cart") == {"Cart": 404, "lr=1": -98, "lr=5": -94}
    for rule, problem in [("(", "not a regular expression"), ("Pong", "matches no run")]:
        with pytest.raises(ValueError, match=problem):
            tfs.compare(environments, "y", group=rule)


def test_panels(environments):
    groups = tfs.compare(environments, "y", panel="environment")
    assert [(name, group.panel, group.label) for name, group in groups.items()] == [
        (f"{panel}: {label}", panel, label)
        for panel in ("Acrobot", "CartPole")
        for label in ("lr=1", "lr=5")
    ]
    assert means(environments, panel="lr")["lr=5: Acrobot"] == -94
    assert means(environments, panel=r"^(\w+)/", by="lr")["CartPole: lr=5"] == 406
    with pytest.raises(ValueError, match="the panel 'game' matches no run"):
        tfs.compare(environments, "y", panel="game")


def test_no_grouping_keeps_the_names(tmp_path):
    name = f"Dec29_04-44-40_{socket.gethostname()}"
    write(tmp_path / name)
    assert members(tmp_path, by="run") == {name: [name]}


def test_a_pause_in_one_run_does_not_hide_that_another_is_short(tmp_path):
    write(tmp_path / "a_1", rising([*range(10), *range(60, 100)]))
    write(tmp_path / "a_2", rising(range(55)))
    with one_warning("ended early", "a_2 (at step 54 of 99)"):
        tfs.compare(tmp_path, "y")


def test_a_run_that_logs_seldom_is_not_short(tmp_path):
    write(tmp_path / "a_1", rising(range(100)))
    write(tmp_path / "a_2", rising(range(0, 100, 25)))
    assert members(tmp_path) == {"a": ["a_1", "a_2"]}
