"""Prove each TensorFlow release on which tox.ini does not run the whole suite.

Each gets an environment from `matrix --run`, passes tests/test_cell.py there, and is removed.
An argument, such as 2.9,2.10, chooses the releases instead.
"""

import configparser
import subprocess
import sys

from check import ROOT, WORK

from tfcompat_summary.environment.cells import CELLS

# An environment lies in a folder that is named after its cell.
PROOF = (
    'CELL=$(basename "$(dirname "$VIRTUAL_ENV")") '
    "PYTHONDONTWRITEBYTECODE=1 pytest -p no:cacheprovider --assert=plain tests/test_cell.py"
)


def releases_without_suite() -> str:
    tox = configparser.ConfigParser(interpolation=None)
    tox.read(ROOT / "tox.ini")
    with_suite = tox["tox"]["env_list"].split()
    return ",".join(cell.release for cell in CELLS if cell.name not in with_suite)


if __name__ == "__main__":
    releases = ",".join(sys.argv[1:]) or releases_without_suite()
    matrix = ["tfcompat-summary", "matrix", "--run", "--tf", releases, "--with", "pytest-timeout"]
    options = ["--no-project", "--discard", "--jobs", "2", "--logs", str(WORK / "release-logs")]
    sys.exit(subprocess.call([*matrix, *options, "--", "sh", "-c", PROOF], cwd=ROOT))
