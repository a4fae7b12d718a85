"""What CI leaves out of one cell or one commit, it runs in another."""

import collections
import runpy
from pathlib import Path

import cell
import pytest
from helpers import needs

from tfcompat_summary.environment.cells import CELLS

pytestmark = needs("each-python")


@pytest.fixture(scope="module")
def releases():
    return runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "releases.py"))


def test_each_python_has_one_cell_for_the_tests_that_need_no_more():
    # The cell without numpy runs them too, to show that the standard library is enough.
    names = [name for name in cell.names() if name.startswith("py3") and "stdlib" not in name]
    chosen = [name for name in names if "each-python" in cell.features(name)]
    pythons = {name.split("-")[0] for name in names}
    assert collections.Counter(name.split("-")[0] for name in chosen) == dict.fromkeys(pythons, 1)


def test_the_shares_and_the_suites_hold_every_release_once(releases):
    commits = [f"{number:040x}" for number in range(releases["SHARES"])]
    proved = releases["digest"](CELLS)
    shared = [each for commit in commits for each in releases["releases_due"](commit, proved)]
    with_suite = [each.release for each in CELLS if each.name in cell.names()]
    assert sorted(shared + with_suite) == sorted(each.release for each in CELLS)


@pytest.mark.parametrize("change", [{"pins": ()}, {"python": "3.7"}, {"tensorflow": "1.4.1"}])
def test_a_change_to_one_cell_makes_every_release_due(releases, change):
    proved = releases["digest"]([CELLS[0]._replace(**change), *CELLS[1:]])
    due = releases["releases_due"]("0" * 40, proved)
    assert due == [each.release for each in CELLS if each.name not in cell.names()]
