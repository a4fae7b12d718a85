"""A program that dies of numpy's newer rules is told the way out."""

import pytest
from helpers import needs, script

pytestmark = needs("no-tensorflow", "numpy")


@pytest.mark.parametrize(
    "arguments, since, words",
    [
        ("[[1], [1, 2]]", (1, 24), "before 1.24"),
        ("1, copy=False", (2, 0), "before 2.0"),
        ("'x', float", (0, 0), None),
    ],
)
def test_the_note_follows_only_those_errors(tmp_path, arguments, since, words):
    import numpy as np

    fails = tuple(map(int, np.__version__.split(".")[:2])) >= since
    code = f"""
        import numpy, tfcompat_summary
        tfcompat_summary.patch(v1=True)
        numpy.array({arguments})
    """
    errors = script(code, cwd=tmp_path, status=int(fails)).stderr
    notes = [line for line in errors.splitlines() if "run --tf 1.15" in line]
    assert [words in note for note in notes] == [True] * bool(fails and words)
