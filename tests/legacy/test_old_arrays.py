"""A program that dies of numpy's newer rules is told the way out."""

import pytest
from helpers import needs, script

pytestmark = needs("no-tensorflow", "numpy")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "call, words",
    [
        ("numpy.array([[1], [1, 2]])", "unlike shapes"),
        ("numpy.array(1, copy=False)", "copy=False"),
        ("float(numpy.ones(1))", "one element"),
        ("numpy.array('x', float)", None),
    ],
)
def test_the_note_follows_only_those_errors(tmp_path, call, words):
    import numpy

    try:
        eval(call, {"numpy": numpy})
        fails = False  # This numpy is old enough.
    except (TypeError, ValueError):
        fails = True
    code = f"import numpy, tfcompat_summary; tfcompat_summary.patch(v1=True); {call}"
    errors = script(code, cwd=tmp_path, status=int(fails)).stderr
    notes = [line for line in errors.splitlines() if "run --tf 1.15" in line]
    assert [words in note for note in notes] == [True] * bool(fails and words)
