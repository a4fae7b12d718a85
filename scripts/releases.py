"""Prove the TensorFlow releases on which tox.ini does not run the whole suite.

    python3 scripts/check.py releases               the share that falls to this commit
    python3 scripts/check.py releases -- all        all of them
    python3 scripts/check.py releases -- 2.9,2.10   those named

Each gets an environment from `matrix --run`, passes tests/test_cell.py there, and is removed.

proved_cells.txt holds a digest of the table of cells, and a run of `all` that passes renews it.
While the table differs from that digest, every commit proves all the releases.
"""

import configparser
import hashlib
import subprocess
import sys
from pathlib import Path
from typing import List, Sequence

from tfcompat_summary.environment.cells import CELLS, Cell

ROOT = Path(__file__).resolve().parent.parent
PROVED = ROOT / "scripts" / "proved_cells.txt"
SHARES = 24
# An environment lies in a folder that is named after its cell.
PROOF = (
    'CELL=$(basename "$(dirname "$VIRTUAL_ENV")") '
    "PYTHONDONTWRITEBYTECODE=1 pytest -p no:cacheprovider --assert=plain tests/test_cell.py"
)


def digest(cells: Sequence[Cell]) -> str:
    table = [(cell.python, cell.requirements) for cell in cells]
    return hashlib.sha256(repr(table).encode()).hexdigest()


def releases_without_suite() -> List[str]:
    tox = configparser.ConfigParser(interpolation=None)
    tox.read(ROOT / "tox.ini")
    with_suite = tox["tox"]["env_list"].split()
    return [cell.release for cell in CELLS if cell.name not in with_suite]


def releases_due(commit: str, proved_digest: str) -> List[str]:
    """Return this commit's share, which has old and new releases, or all if the cells changed."""
    releases = releases_without_suite()
    if proved_digest != digest(CELLS):
        return releases
    return releases[int(commit, 16) % SHARES :: SHARES]


def prove(releases: List[str]) -> None:
    choice = ",".join(releases)
    print(f"Proving TensorFlow {choice}", flush=True)
    matrix = ["tfcompat-summary", "matrix", "--run", "--tf", choice, "--with", "pytest-timeout"]
    logs = ROOT / ".tox" / "release-logs"
    options = ["--no-project", "--discard", "--jobs", "2", "--logs", str(logs)]
    status = subprocess.call([*matrix, *options, "--", "sh", "-c", PROOF], cwd=ROOT)
    if status:
        sys.exit(status)


def main(arguments: List[str]) -> None:
    if arguments == ["all"]:
        prove(releases_without_suite())
        PROVED.write_text(digest(CELLS) + "\n")
    elif arguments:
        prove(arguments)
    else:
        commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True)
        prove(releases_due(commit, PROVED.read_text().strip()))


if __name__ == "__main__":
    main(sys.argv[1:])
