import csv
import json
import sys

import judge
import pytest
from helpers import needs

import tfcompat_summary as tfs

pytestmark = needs("numpy", "no-tensorflow")


@pytest.fixture(autouse=True)
def runs(tmp_path):
    for scale, optimizer in [(1, "_$a|$"), (2, "=b")]:
        for seed in range(3):
            with tfs.SummaryWriter(tmp_path / "runs" / f"{scale}{seed}") as writer:
                writer.add_hparams({"opt": optimizer, "seed": seed})
                for step, value in enumerate([1, 9, 5]):
                    writer.log({"return": scale * (value + seed), "loss": value}, 10 * step)


def test_one_row_a_group(cli):
    assert cli("compare", "runs", "--tag", "return").out.splitlines() == [
        "return in 6 run(s), grouped by opt (seed aside); mean ± standard deviation",
        "  group      runs   final  at step  best (max)  at step",
        "  opt==b        3  12 ± 2       20      20 ± 2       10",
        "  opt=_$a|$     3   6 ± 1       20      10 ± 1       10",
    ]
    assert "6 [5.5, 6.5]" in cli("compare", "runs", "--tag=return", "--spread=quartiles").out
    assert "best (min)" in cli("compare", "runs", "--tag=loss").out
    assert "9 ± 0" in cli("compare", "runs", "--tag=loss", "--best=max").out


def test_tables_and_a_folder(cli, tmp_path):
    cli(
        "compare",
        "runs",
        "--tag=return",
        *(f"-o{name}" for name in ["t.csv", "t.json", "t.md", "tb"]),
    )
    row = next(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    numbers = [row[key] for key in ("runs", "final", "final_low", "best", "best_step")]
    assert row["opt"] == "'=b" and numbers == ["3", "12.0", "10.0", "20.0", "10"]
    group = json.loads((tmp_path / "t.json").read_text())[0]
    assert group["runs"] == ["20", "21", "22"] and group["curve"]["high"] == [6, 22, 14]
    assert "| opt=&#95;$a&#124;$ | 3 | 6 ± 1 |" in (tmp_path / "t.md").read_text("utf-8")
    written = judge.scalars(tmp_path / "tb" / "opt==b")
    assert written["return"] == [(0, 4), (10, 20), (20, 12)] and written["return/low"][0] == (0, 2)
    assert "already holds" in cli("compare", "runs", "--tag=return", "-otb", status=2).err


def test_an_export_gives_the_same_answer(cli):
    cli("export", "runs", "--hparams", "-o", "all.csv")
    assert cli("compare", "all.csv", "--tag=return") == cli("compare", "runs", "--tag=return")


def test_bad_outputs_are_refused_first(cli, monkeypatch):
    assert "end it in .png" in cli("compare", "nowhere", "--tag=x", "-o", "a.xlsx", status=2).err
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "install matplotlib" in cli("compare", "nowhere", "--tag=x", "-oa.png", status=2).err


@needs("matplotlib")
def test_figures(cli, tmp_path):
    cli("compare", "runs", "--tag=return", "-of.png", "-of.pdf", "-of.svg")
    for ending, mark in [("png", b"\x89PNG"), ("pdf", b"/FontFile2"), ("svg", b"<svg")]:
        assert mark in (tmp_path / f"f.{ending}").read_bytes()
    (axes,) = tfs.compare("runs", "return").plot().axes
    assert [line.get_ydata().tolist() for line in axes.lines] == [[4, 20, 12], [2, 10, 6]]
    assert axes.get_legend().get_texts()[1].get_text() == r"opt=_\$a|\$ (n=3)"


def test_several_tags(cli, tmp_path):
    alone = [cli("compare", "runs", "--tag", tag).out for tag in ("return", "loss")]
    assert cli("compare", "runs", "--tag=return", "--tag=l*").out == "\n".join(alone)
    cli("compare", "runs", "--tag=*", "-ot.csv", "-otb")
    rows = csv.DictReader((tmp_path / "t.csv").read_text().splitlines())
    assert [(row["tag"], row["best"]) for row in rows] == [
        ("loss", "1.0"),
        ("loss", "1.0"),
        ("return", "20.0"),
        ("return", "10.0"),
    ]
    assert {"loss", "return"} <= set(judge.scalars(tmp_path / "tb" / "opt==b"))
    assert "did you mean loss" in cli("compare", "runs", "--tag=return", "--tag=los", status=2).err
    with pytest.raises(ValueError, match="matches several: loss, return"):
        tfs.compare("runs", "*")


def test_a_rule_and_panels(cli):
    rows = cli("compare", "runs", "--tag=return", "--group=[01]$", "--run=?[01]").out.splitlines()
    assert [row.split()[:3] for row in rows[2:]] == [["0", "2", "7.5"], ["1", "2", "9"]]
    assert "=b: seed=2 " in cli("compare", "runs", "--tag=return", "--panel=opt", "--by=seed").out


def test_which_way_is_better():
    from tfcompat_summary.commands.compare.metrics import better_way

    lower = """val_loss eval/wer test/CER val_mae RMSE top1_err mean_absolute_percentage_error
        binary_crossentropy cross-entropy val/nll eval_ppl FID50k lpips approx_kl val/bpd sMAPE
        reward_model/loss valLoss Metrics/EpCost"""
    higher = """return charts/episodic_return val_acc loss/accuracy terrain_level mIoU eval/bleu
        losses/explained_variance entropy answer_f1 success_rate psnr"""
    assert [tag for tag in lower.split() if better_way(tag) != "min"] == []
    assert [tag for tag in higher.split() if better_way(tag) != "max"] == []


@needs("matplotlib")
def test_a_setting_keeps_its_colour_in_every_panel(tmp_path):
    for name in ("Pong/dqn", "Pong/ppo", "Boxing/ppo"):
        with tfs.SummaryWriter(tmp_path / "games" / name) as writer:
            writer.add_scalar("return", 1, 0)
    groups = tfs.compare(tmp_path / "games", "return", panel="environment")
    figure = groups.plot(xlabel="frames", ylabel="score", legend={"ppo": "Ours"})
    boxing, pong = figure.axes
    assert [axes.get_title("left") for axes in figure.axes] == ["Boxing", "Pong"]
    assert boxing.lines[0].get_color() == pong.lines[1].get_color() != pong.lines[0].get_color()
    assert (pong.get_xlabel(), pong.get_ylabel()) == ("frames", "score")
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["dqn (n=1)", "Ours"]
    with pytest.raises(ValueError, match="2 panels need as many axes"):
        groups.plot(pong)


@needs("matplotlib")
def test_the_words_in_a_figure(cli, tmp_path):
    import matplotlib

    words = ["--xlabel=Frames", "--ylabel=Score", "--legend=opt==b=Ours, k=2"]
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        cli("compare", "runs", "--tag=*", "-of.svg", *words)
    svg = (tmp_path / "f.svg").read_text("utf-8")
    assert [svg.count(f">{text}<") for text in ("Frames", "Score", "Ours, k=2")] == [2, 2, 1]
    assert "names no group" in cli("compare", "runs", "--tag=loss", "--legend=x=y", status=2).err
