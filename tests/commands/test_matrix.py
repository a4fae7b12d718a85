"""The table of cells, what is generated from it, and our own files against it."""

import configparser
import importlib
import json
import pathlib
import re

import cell
import pytest
from helpers import needs

from tfcompat_summary.environment.cells import CELLS

ROOT = pathlib.Path(__file__).parents[2]


def parse(text):
    tox = configparser.ConfigParser(interpolation=None)
    tox.read_string(text)
    return tox


def deps_of(tox, name):
    """The lines of `deps` whose condition, if they have one, the cell meets."""
    factors, deps = name.split("-"), set()
    for line in tox["testenv"]["deps"].strip().splitlines():
        condition, _, requirement = line.rpartition(": ")
        options = [option.split("-") for option in condition.split(",")] if condition else [[]]
        if any(all((f.lstrip("!") in factors) != (f[0] == "!") for f in opt) for opt in options):
            deps.add(requirement)
    return deps


def assert_matches_the_table(tox, entries):
    assert {entry.name for entry in entries} <= set(tox["tox"]["env_list"].split())
    for entry in entries:
        deps = deps_of(tox, entry.name)
        pinned = {dep for dep in deps if re.match("tensorflow|protobuf|numpy|h5py|keras", dep)}
        assert pinned == set(entry.requirements), entry.name


@needs("each-python")
def test_no_release_is_missing():
    newest = int(CELLS[-1].release.split(".")[1])
    releases = [f"1.{minor}" for minor in range(4, 16)] + [f"2.{m}" for m in range(newest + 1)]
    assert [entry.release for entry in CELLS] == releases


@needs("each-python")
def test_our_tox_ini_and_workflow_follow_the_table():
    tox = parse((ROOT / "tox.ini").read_text())
    names = tox["tox"]["env_list"].split()
    with_suite = [entry for entry in CELLS if entry.name in names]
    assert_matches_the_table(tox, with_suite)
    assert {n.replace("-notb", "") for n in names if "-tf" in n} == {c.name for c in with_suite}
    assert "releases" in names  # It proves the other cells.
    workflow = (ROOT / ".github" / "workflows" / "tests.yml").read_text()
    assert re.findall(r"(?m)^          - (\S+)$", workflow) == names


@needs("tensorflow")
def test_the_pins_hold_with_everything_installed():
    from packaging.requirements import Requirement

    modules = {"protobuf": "google.protobuf", "tensorflow-cpu": "tensorflow"}
    for entry in CELLS:
        if (cell.NAME or "").replace("-notb", "") == entry.name:
            for requirement in map(Requirement, entry.requirements):
                module = importlib.import_module(modules.get(requirement.name, requirement.name))
                assert module.__version__ in requirement.specifier


@needs("each-python")
def test_we_bound_no_dependency():
    required = parse((ROOT / "setup.cfg").read_text())["options"]["install_requires"]
    names = [line.partition(";")[0] for line in required.strip().splitlines()]
    assert "numpy" in names and all(re.fullmatch(r"[\w-]+", name) for name in names)


@pytest.mark.parametrize(
    "choice, expected",
    [
        ("2.1", ["2.1.0"]),
        ("1.15, 2.2", ["1.15.5", "2.2.0"]),
        (">2.13,<=2.15", ["2.14.1", "2.15.1"]),
        ("==2.4", ["2.4.4"]),
        ("2.10", ["2.10.1"]),
        ("1,>1.12", ["1.13.2", "1.14.0", "1.15.5"]),
        (">=2.8,<2.11", ["2.8.4", "2.9.3", "2.10.1"]),
    ],
)
def test_selecting(cli, choice, expected):
    chosen = json.loads(cli("matrix", "--format", "json", "--tf", choice).out)
    assert [entry["tensorflow"] for entry in chosen] == expected


def test_formats(cli):
    assert len(cli("matrix").out.splitlines()) == 1 + len(CELLS)
    expected = "# Python 3.8\ntensorflow-cpu==2.4.4\nprotobuf<3.21\n"
    assert cli("matrix", "--format", "requirements", "--tf", "2.4") == (expected, "")
    assert "--tf" in cli("matrix", "--format", "requirements").err


def test_a_choice_that_matches_nothing(cli):
    assert "there are 1.4.0, " in cli("matrix", "--tf", "1.15,1.3", status=2).err
    assert "neither" in cli("matrix", "--tf", "new", status=2).err


def test_an_earlier_choice_keeps_its_cells(cli):
    chosen = json.loads(cli("matrix", "--format", "json", "--tf", "1.15,2.22").out)
    assert [(entry["name"], entry["requirements"]) for entry in chosen] == [
        ("py37-tf1.15", ["tensorflow==1.15.5", "protobuf<3.21", "numpy<1.19"]),
        ("py313-tf2.22", ["tensorflow-cpu==2.22.0", "numpy<2.6"]),
    ]


@pytest.mark.parametrize(
    "words, cause",
    [
        ("matrix --tf 1.15 -- pytest", "need --run"),
        ("matrix --format json --with gym", "need --run, --format github or --format tox"),
        ("matrix --format github --discard", "--discard need --run"),
        ("matrix --run -- pytest", "needs --tf"),
        ("matrix --run --tf 1.15 --jobs 0", "at least 1"),
        ("matrix --run --tf 1.15 -r absent.txt", "cannot read the requirements in absent.txt"),
        ("run --tf 1.15 -r absent.txt -m this", "cannot read the requirements in absent.txt"),
        ("run --tf 1.14,1.15 -m this", "choose one of 1.14, 1.15"),
        ("run --tf 1.3 -m this", "no known TensorFlow matches 1.3"),
        ("run --with gym -m this", "--tf"),
        ("environments --remove ,", "needs versions, or all"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_made(cli, tmp_path, monkeypatch, words, cause):
    monkeypatch.setenv("TFCOMPAT_SUMMARY_CACHE", str(tmp_path / "cache"))
    assert cause in cli(*words.split(), status=2).err
    assert list(tmp_path.iterdir()) == []
