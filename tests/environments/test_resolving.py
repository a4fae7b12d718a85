"""The versions that real requirements resolve to, on the real index. Nothing is installed here."""

import sys
import zipfile

import pytest
from helpers import needs

from tfcompat_summary.cli import main
from tfcompat_summary.environment.cells import CELLS, select_one
from tfcompat_summary.venvs import platforms
from tfcompat_summary.venvs.recipe import Recipe
from tfcompat_summary.venvs.resolving import Resolver

pytestmark = [needs("environments"), pytest.mark.usefixtures("cache")]


def versions(lines):
    return dict(line.split("==") for line in lines if "==" in line)


def resolve(folder, recipe, platform=platforms.LINUX):
    python = ["--python", sys.executable, "--python-version", recipe.cell.python]
    resolver = Resolver(recipe, folder, pytest.fail, platform)
    return versions(resolver.resolve([*python, "--python-platform", platform.target]))


@pytest.fixture
def printed(capsys):
    """Returns the versions that `run --tf 1.15` prints, and its notes."""

    def printed(*words, status=0):
        assert main(["run", "--tf", "1.15", "--print-requirements", *words]) == status
        out, err = capsys.readouterr()
        return versions(out.splitlines()), err

    return printed


@pytest.mark.parametrize(
    "release, expected",
    [
        ("1.15", {"keras": "2.3.1", "dm-sonnet": "1.36", "tensorflow-hub": "0.12.0"}),
        ("2.8", {"keras": "2.8.0", "tensorflow-addons": "0.18.0", "tensorboard": "2.8.0"}),
        ("2.16", {"tf-keras": "2.16.0", "tensorboard": "2.16.2"}),
    ],
)
def test_a_companion_fits_its_tensorflow_on_any_day(tmp_path, release, expected):
    found = resolve(tmp_path, Recipe(select_one(release), list(expected)))
    assert {name: found[name] for name in expected} == expected


def test_a_named_cell_is_of_its_day_and_later_packages_still_come(printed):
    found, _ = printed("--with", "click", "--with", "six>=1.16", "--with", "iniconfig>=2")
    assert (found["click"], found["iniconfig"]) == ("7.0", "2.0.0") and found["six"] >= "1.16"
    found, _ = printed("--with", "pandas", "--as-of", "2019-06")
    assert (found["pandas"], found["tensorflow"]) == ("0.24.2", "1.15.5")


def test_in_a_freeze_only_the_companions_give_way(tmp_path, printed):
    freeze = "numpy==1.16.2 pandas==0.23.4 protobuf==3.5.2 tensorboard==1.8.0 tensorflow==1.8.0"
    (tmp_path / "freeze.txt").write_text(freeze.replace(" ", "\n"))
    found, notes = printed("-r", "freeze.txt")
    assert [found[name] for name in ("numpy", "pandas", "tensorboard")] == [
        *("1.16.2", "0.23.4", "1.15.0")
    ]
    assert "tensorboard==1.8.0 gives way" in notes and "protobuf==3.5.2 gives way" in notes

    (tmp_path / "freeze.txt").write_text("numpy==1.14.5\ntensorflow==1.8.0")
    assert printed("-r", "freeze.txt", status=2)[1].endswith("They were written for --tf 1.8\n")


def test_an_index_without_upload_times_keeps_the_bounds(tmp_path, printed, monkeypatch):
    folder = tmp_path / "index" / "keras"
    folder.mkdir(parents=True)
    for version in ("2.3.0", "2.11.0"):
        with zipfile.ZipFile(folder / f"keras-{version}-py3-none-any.whl", "w") as wheel:
            metadata = f"Metadata-Version: 2.1\nName: keras\nVersion: {version}\n"
            wheel.writestr(f"keras-{version}.dist-info/METADATA", metadata)
    links = [f'<a href="{path.name}">{path.name}</a>' for path in folder.iterdir()]
    (folder / "index.html").write_text("\n".join(links))
    monkeypatch.setenv("UV_INDEX", folder.parent.as_uri())
    found, notes = printed("--with", "keras")
    assert found["keras"] == "2.3.0" and "no upload times" in notes


@pytest.mark.parametrize("platform", platforms.PLATFORMS[1:], ids=lambda each: each.target)
def test_another_platforms_first_and_last_cell_resolve(tmp_path, platform):
    offered = list(filter(platform.offers, CELLS))
    for cell in (offered[0], offered[-1]):
        found = resolve(tmp_path, Recipe(cell), platform)
        assert found[platforms.build_of(cell, platform).distribution] == cell.tensorflow


@pytest.mark.parametrize("release", ["2.15", "2.22"])
def test_the_cuda_build_brings_its_libraries(tmp_path, release):
    cell = select_one(release)
    found = resolve(tmp_path, Recipe(cell, ["tensorflow-gpu"], gpu=True))
    assert found["tensorflow"] == cell.tensorflow and "tensorflow-cpu" not in found
    assert any(name.startswith("nvidia-cudnn") for name in found)
