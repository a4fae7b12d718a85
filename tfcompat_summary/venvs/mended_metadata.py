"""What some much-used releases require, where uv cannot read that, or only slowly."""

import json
from typing import List, NamedTuple

_GYM_EXTRAS = ["box2d-py; extra == 'box2d'", "pyglet<2; extra == 'classic-control'"]
_ATARI_PY = ["atari-py~=0.2.0; extra == 'atari'", "opencv-python; extra == 'atari'"]
_ALE_PY = ["ale-py~=0.7.1; extra == 'atari'", "importlib-metadata<5; python_version < '3.8'"]


class _Row(NamedTuple):
    name: str
    versions: str
    requirements: List[str]


_ROWS = (
    # These ask for "pytz>=2011k", which is no version, so uv would skip them.
    _Row(
        "pandas",
        "0.19.2 0.20.1 0.20.2 0.20.3 0.21.0 0.21.1 0.22.0 0.23.0 0.23.1 0.23.2 0.23.3 0.23.4 "
        "0.24.0 0.24.1 0.24.2",
        ["numpy>=1.12", "python-dateutil>=2.5", "pytz"],
    ),
    # These ask for "opencv-python>=3.".
    _Row(
        "gym",
        "0.18.0 0.18.3",
        ["cloudpickle<1.7", "numpy", "Pillow", "pyglet<1.6", "scipy", *_GYM_EXTRAS, *_ATARI_PY],
    ),
    _Row("gym", "0.19.0", ["cloudpickle<1.7", "numpy>=1.18", *_GYM_EXTRAS, *_ATARI_PY]),
    _Row("gym", "0.20.0 0.21.0", ["cloudpickle", "numpy>=1.18", *_GYM_EXTRAS, *_ALE_PY]),
    # These have no wheels, and each attempt at resolving would run their setup.py.
    _Row("gast", "0.2.0 0.2.2", []),
    _Row("pyyaml", "3.12 3.13 5.1 5.1.1 5.1.2 5.2 5.3 5.3.1", []),
    _Row("termcolor", "1.1.0", []),
    _Row("wrapt", "1.12.1", []),
)


def needs_pip(line: str) -> bool:
    """Whether it must be built. uv refuses the wheel that results, and an old pip takes it."""
    name, _, version = line.partition("==")
    return name == "gym" and any(r.name == name and version in r.versions.split() for r in _ROWS)


def settings() -> str:
    """Return the rows as the text of a uv.toml."""
    return "".join(
        f'[[dependency-metadata]]\nname = "{row.name}"\nversion = "{version}"\n'
        f"requires-dist = {json.dumps(row.requirements)}\n"
        for row in _ROWS
        for version in row.versions.split()
    )
