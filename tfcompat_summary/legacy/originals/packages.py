"""The packages that some restored names need, and the command that installs them."""

import importlib.util
from typing import Iterable, List, Optional

from ...environment import quirks
from ...environment.detect import detect
from ...environment.optional import distribution_of

# Without its dependencies, since tf-keras would add a second TensorFlow beside tensorflow-cpu.
_WITHOUT_DEPENDENCIES = ("tf_keras", "tf_slim")


def relevant(packages: Iterable[str]) -> List[str]:
    """Those of `packages` that this TensorFlow does not include."""
    version = detect().tf_version
    has_keras_2 = version is not None and not quirks.brings_keras_3(version.release)
    return sorted({name for name in packages if not (name == "tf_keras" and has_keras_2)})


def missing(packages: Iterable[str]) -> List[str]:
    return [name for name in relevant(packages) if importlib.util.find_spec(name) is None]


def install_command(packages: Iterable[str]) -> Optional[str]:
    """The command that installs those of `packages` that are missing, if any are."""
    names = missing(packages)
    plain = [_requirement(name) for name in names if name not in _WITHOUT_DEPENDENCIES]
    bare = [_requirement(name) for name in names if name in _WITHOUT_DEPENDENCIES]
    groups = [group for group in (plain, bare and [*bare, "--no-deps"]) if group]
    return " && ".join(f"pip install {' '.join(group)}" for group in groups) or None


def _requirement(name: str) -> str:
    version = detect().tf_version
    if name == "tf_keras" and version is not None:
        return f'"tf-keras=={version.major}.{version.minor}.*"'
    return distribution_of(name)
