"""What `--tf auto` chooses for a program. Nothing is installed here."""

import os
import sys

import pytest
from helpers import commit, needs

from tfcompat_summary.cli import main
from tfcompat_summary.environment.cells import select_one
from tfcompat_summary.venvs import fitting, platforms
from tfcompat_summary.venvs.auto import planning
from tfcompat_summary.venvs.auto.keeping import plan_for
from tfcompat_summary.venvs.auto.plans import Request
from tfcompat_summary.venvs.recipe import Recipe
from tfcompat_summary.venvs.wishes import Weight

pytestmark = needs("plans")

PLAIN = "import tensorflow as tf\ntf.constant(1)\n"
GRAPH = "import tensorflow as tf\ntf.Session()\n"
EAGER = "import tensorflow as tf\nwith tf.GradientTape(): pass\n"
KERAS = "import keras\nkeras.models.Sequential().compile(keras.optimizers.Adam(lr=1))\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("TFCOMPAT_SUMMARY_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setattr(platforms, "current", lambda: platforms.LINUX)
    return folder


def plan(script="train.py", **options):
    return plan_for(Request([sys.executable, script], **options))


def installed(chosen):
    return {w.line for w in chosen.wishes if not w.is_limit and w.weight > Weight.GUESS}


@pytest.mark.parametrize(
    "code, listed, day, release, as_of, reason",
    [
        (PLAIN, "", "2018-05-11", "1.8", "2018-05-11", "last changed on 2018-05-11"),
        (GRAPH, "", "2016-08-01", "1.4", "2017-11-01", "last changed on 2016-08-01"),
        (GRAPH, "", "2022-03-01", "1.15", "2020-01-01", "train.py:2 uses tf.Session"),
        (EAGER, "", "2019-05-01", "2.0", "2019-09-30", "uses tf.GradientTape"),
        (KERAS, "", "2020-02-01", "1.15", "2020-01-01", "last changed on 2020-02-01"),
        (GRAPH, "tensorflow-gpu==1.10.0", "2019-04-30", "1.10", "2019-04-30", "asks for"),
        (EAGER, "tensorflow==2.0.0-beta1", "2023-01-01", "2.0", "2021-01-08", "asks for"),
        (GRAPH, "tensorflow==0.12.1", "2019-01-01", "1.4", "2019-01-01", "asks for"),
        (PLAIN, "tensorflow>=1.4,!=1.8.*", "2018-05-11", "1.7", "2018-05-11", "asks for"),
        (KERAS, "keras==2.3.1\ntensorflow==2.0.1", "2019-11-23", "2.0", "2019-11-23", "2.0.1"),
        # A bot has raised these two.
        (GRAPH, "tensorflow==2.11.1", "2018-12-01", "1.12", "2018-12-01", "2.11.1, but train.py:2"),
        (KERAS, "keras==2.3.1\ntensorflow==2.9.3", "2019-11-23", "1.15", "2019-11-23", "2.3.1"),
    ],
)
def test_the_release_and_the_day(project, code, listed, day, release, as_of, reason):
    commit(project, {"train.py": code, "requirements.txt": listed}, day)
    chosen = plan()
    assert (chosen.release, chosen.days[0]) == (release, as_of)
    assert reason in "\n".join(chosen.notes)


def test_only_the_code_gives_the_day(project):
    commit(project, {"train.py": "import model", "model.py": ""}, "2018-02-01")
    commit(project, {"model.py": PLAIN}, "2018-04-01")
    commit(project, {"README.md": "Thanks!", "tools/plot.py": "import seaborn"}, "2024-01-01")
    (project / "train.py").write_text("import model\nEPOCHS = 1\n")
    assert (plan().release, plan().days, installed(plan())) == (
        "1.7",
        ["2018-04-01"],
        {"tensorflow"},
    )
    chosen = plan(as_of="2021-01-01")
    assert (chosen.release, chosen.days) == ("2.4", ["2021-01-01"])


def test_without_git_the_files_give_the_day(project):
    (project / "train.py").write_text(PLAIN)
    os.utime("train.py", (1546344000, 1546344000))
    assert "1.12.0, because its code was last changed by 2019-01-01" in plan().notes[0]


def test_an_import_alone_installs_only_a_well_known_package(project):
    files = {
        "train.py": "import os, cv2, yaml, mine, mystery, louvain, sklearn.svm\n" + GRAPH,
        "mine.py": "def show():\n    import torch\n",
        "requirements.txt": "logging\nsklearn\nopencv-python-headless==4.1.0.25\n",
        "setup.py": "NEEDS = ['python-louvain']\nsetup(install_requires=NEEDS)",
        "environment.yml": "dependencies:\n- cudnn=7\n- scipy=1.2\n- pip:\n  - fastdtw\n",
    }
    commit(project, files, "2019-07-01")
    chosen = plan()
    assert installed(chosen) == {
        *("fastdtw", "opencv-python-headless==4.1.0.25", "python-louvain", "pyyaml"),
        *("scikit-learn", "scipy==1.2.*", "tensorflow", "logging"),
    }
    assert "logging" not in chosen.notes[1]  # It is Python's own, and is left out later.
    unknown, costly = sorted(chosen.notes[2:], reverse=True)
    assert unknown.startswith("train.py:1 imports mystery") and unknown.endswith("--with mystery")
    assert costly.startswith("mine.py:2 imports torch") and costly.endswith("--with torch")
    assert len(plan(given=["mystery", "torch"]).notes) == 2


def test_a_plan_is_kept_until_the_project_changes(project, monkeypatch):
    commit(project, {"train.py": GRAPH}, "2018-05-11")
    first = plan()
    (project / "loss.csv").write_text("1")
    with monkeypatch.context() as patched:
        patched.setattr(planning, "make_plan", pytest.fail)
        assert plan() == first
    (project / "train.py").write_text(GRAPH + "import tqdm")
    assert "tqdm" in installed(plan())
    (project / "requirements.txt").write_text("tensorflow==1.12")
    assert plan().release == "1.12"


def test_a_machine_gets_the_nearest_release_that_it_has(project, monkeypatch):
    monkeypatch.setattr(platforms, "current", lambda: platforms.APPLE_SILICON)
    commit(project, {"train.py": EAGER}, "2020-06-01")
    assert plan().release == "2.13" and "Apple silicon has no other" in plan().notes[0]


@pytest.mark.parametrize(
    "release, way", [("1.15", "`run` without --tf"), ("2.8", "--tf 2.15 --gpu"), ("2.22", "--gpu")]
)
def test_a_request_for_a_gpu_is_never_passed_over(release, way):
    recipe = Recipe(select_one(release), ["tensorflow-gpu"])
    (warning,) = recipe.warnings()
    assert "this is the build for the CPU" in warning and way in warning


def test_a_freeze_from_another_system(project):
    lines = [
        "pkg-resources==0.0.0",
        "certifi @ file:///home/conda/feedstock_root/certifi_1602/work",
        "-e git+git://github.com/a/b.git@12ab#egg=b-dev",
        "Keras==2.2.4  # for the model",
        "tensorflow==1.12.0",
        "tensorflow-tensorboard==0.4.0rc3",
    ]
    (project / "freeze.txt").write_text("\r\n".join(lines), "utf-16")
    notes = []
    wishes = fitting.wishes_of(Recipe(select_one("1.15"), [], ["freeze.txt"]), notes.append)
    assert [wish.line for wish in wishes if not wish.is_limit] == [
        *("certifi", "b @ git+https://github.com/a/b.git@12ab", "Keras==2.2.4")
    ]
    assert [note.split(":")[0] for note in notes] == [
        "TensorFlow 1.15.5 takes the place of tensorflow==1.12.0",
        "pkg-resources==0.0.0 is left out",
        "tensorflow-tensorboard==0.4.0rc3 is left out",
    ]


@pytest.mark.parametrize(
    "words, cause",
    [
        (["--gpu", "train.py"], "need --tf too"),
        (["--tf", "auto", "--as-of", "30/06/2018", "train.py"], "such as 2018-06-30"),
        (["--tf", "auto", "--", "ls"], "finds no script or module"),
        (["--tf", "1.15", "--gpu", "train.py"], "the way to one is `run` without --tf"),
    ],
)
def test_a_refusal_names_its_cause(project, capsys, words, cause):
    (project / "train.py").write_text(GRAPH)
    assert main(["run", *words]) == 2
    assert cause in capsys.readouterr().err


def test_what_old_releases_need_comes_with_them(project):
    code = f"{KERAS}import sklearn\nfrom gym.spaces import prng\nkeras.datasets.imdb.load_data()"
    commit(project, {"train.py": code}, "2020-01-01")
    assert "scipy" in [wish.line for wish in plan().wishes if not wish.is_limit]
    assert {"gym<0.11", "numpy<1.16.3"} <= {wish.line for wish in plan().wishes if wish.is_limit}
