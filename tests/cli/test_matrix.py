"""The table of cells, what is generated from it, and our own files against it."""

import configparser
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


def assert_matches_the_table(tox):
    assert {entry.name for entry in CELLS} <= set(tox["tox"]["env_list"].split())
    for entry in CELLS:
        pinned = {d for d in deps_of(tox, entry.name) if re.match("tensorflow|protobuf|numpy", d)}
        assert pinned == set(entry.requirements), entry.name


def test_our_tox_ini_and_workflow_follow_the_table():
    tox = parse((ROOT / "tox.ini").read_text())
    assert_matches_the_table(tox)
    names = tox["tox"]["env_list"].split()
    assert {name.replace("-notb", "") for name in names if "-tf" in name} == {c.name for c in CELLS}
    workflow = (ROOT / ".github" / "workflows" / "tests.yml").read_text()
    assert re.findall(r"(?m)^          - (\S+)$", workflow) == names


@needs("tensorflow")
def test_the_pins_hold_with_everything_installed():
    import google.protobuf
    import numpy
    import tensorflow
    from packaging.requirements import Requirement

    modules = {"protobuf": google.protobuf, "numpy": numpy}
    for entry in CELLS:
        if (cell.NAME or "").replace("-notb", "") == entry.name:
            for requirement in map(Requirement, entry.requirements):
                assert (
                    modules.get(requirement.name, tensorflow).__version__ in requirement.specifier
                )


def test_we_bound_no_dependency():
    required = parse((ROOT / "setup.cfg").read_text())["options"]["install_requires"]
    assert required.split() == ["google-crc32c", "numpy", "packaging", "psutil", "tqdm"]


@pytest.mark.parametrize(
    "choice, expected",
    [
        ("2.1", ["2.1.0"]),
        ("1.15, 2.2", ["1.15.5", "2.2.0"]),
        (">2.4,<=2.15", ["2.8.4", "2.15.1"]),
        ("==2.4", ["2.4.4"]),
        ("1", ["1.4.0", "1.12.0", "1.15.5"]),
        (">=2.4,<2.16", ["2.4.4", "2.8.4", "2.15.1"]),
    ],
)
def test_selecting(cli, choice, expected):
    chosen = json.loads(cli("matrix", "--format", "json", "--tf", choice).out)
    assert [entry["tensorflow"] for entry in chosen] == expected


def test_formats(cli):
    assert len(cli("matrix").out.splitlines()) == 1 + len(CELLS)
    assert_matches_the_table(parse(cli("matrix", "--format", "tox").out))
    expected = "# Python 3.8\ntensorflow-cpu==2.4.4\nprotobuf<3.21\n"
    assert cli("matrix", "--format", "requirements", "--tf", "2.4") == (expected, "")
    assert "tf.__version__ == '2.4.4'" in cli("matrix", "--format", "tox").out
    assert "--tf" in cli("matrix", "--format", "requirements").err
    workflow = cli("matrix", "--format", "github", "--tf", "2.4").out
    assert "python: \"3.8\"\n            requirements: \"'tensorflow-cpu==2.4.4' 'prot" in workflow


def test_a_choice_that_matches_nothing(cli):
    assert "there are 1.4.0, " in cli("matrix", "--tf", "1.15,2.3", status=2).err
    assert "neither" in cli("matrix", "--tf", "new", status=2).err
