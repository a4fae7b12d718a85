"""The packages that some restored names need: which are lacking, and how to get them."""

import importlib.util
from typing import Iterable, List, Optional

from ...environment import quirks
from ...environment.detect import tf_release
from ...environment.optional import distribution_of
from . import store, wheels

# The packages that have an original, by the names under which they are imported.
ADDONS = "tensorflow_addons"
CONTRIB = "tensorflow.contrib"
ESTIMATOR = "tensorflow_estimator"
KERAS_2 = "tf_keras"
KERAS_2_2 = "keras"
SLIM = "tf_slim"

_KEYS = {
    ADDONS: wheels.ADDONS,
    CONTRIB: wheels.CONTRIB,
    ESTIMATOR: wheels.ESTIMATOR,
    KERAS_2_2: wheels.KERAS_2_2,
    SLIM: wheels.TF_SLIM,
}
WITH_ORIGINAL = (*_KEYS, KERAS_2)

_WENT_WITH_KERAS_2 = (ESTIMATOR, KERAS_2)
# What is installed under these names is another Keras, or does not load on this TensorFlow.
_ONLY_AS_ORIGINAL = (CONTRIB, ESTIMATOR, KERAS_2_2)
_OLDEST_FOR_ADDONS = (2, 13)


def relevant(packages: Iterable[str]) -> List[str]:
    """Those of `packages` that this TensorFlow does not include."""
    release = tf_release()
    included: Iterable[str] = ()
    if quirks.is_tf1_release(release):
        included = (*_WENT_WITH_KERAS_2, CONTRIB, KERAS_2_2, SLIM)
    elif release and not quirks.brings_keras_3(release):
        included = _WENT_WITH_KERAS_2
    return sorted(set(packages).difference(included))


def missing(packages: Iterable[str]) -> List[str]:
    """Those of `packages` that are neither included, installed nor fetched."""
    return [name for name in relevant(packages) if not (_is_installed(name) or folder_of(name))]


def key_of(package: str) -> Optional[str]:
    """The key of the package's original, if there is one for this TensorFlow."""
    release = tf_release()
    if not quirks.is_tf2_release(release):
        return None
    if package == KERAS_2:
        return wheels.tf_keras_for(release) or None
    if package == ADDONS and release < _OLDEST_FOR_ADDONS:
        return None
    return _KEYS.get(package)


def folder_of(package: str) -> Optional[str]:
    key = key_of(package)
    return store.folder_of(key) if key else None


def to_fetch(packages: Iterable[str]) -> List[str]:
    """The keys of the originals that would serve those of `packages` that are missing."""
    return list(filter(None, map(key_of, missing(packages))))


def install_command(packages: Iterable[str]) -> Optional[str]:
    """The command that gets those of `packages` that are missing, if any are."""
    names = missing(packages)
    steps = [pip_command(names), store.FETCH_COMMAND if any(map(_is_fetchable, names)) else None]
    return " && ".join(filter(None, steps)) or None


def pip_command(packages: Iterable[str]) -> Optional[str]:
    """The command that installs those of `packages` that are missing, and cannot be fetched."""
    names = [name for name in missing(packages) if not _is_fetchable(name)]
    plain = [distribution_of(name) for name in names if name != KERAS_2]
    steps = [f"pip install {' '.join(plain)}"] if plain else []
    release = tf_release()
    if KERAS_2 in names and release:
        # With its dependencies, it would add a second TensorFlow beside tensorflow-cpu.
        steps.append(f'pip install "tf-keras=={release[0]}.{release[1]}.*" --no-deps')
    return " && ".join(steps) or None


def _is_fetchable(package: str) -> bool:
    """Where TensorFlow is missing too, this assumes that the user will install it first."""
    return bool(key_of(package)) if tf_release() else package in WITH_ORIGINAL


def _is_installed(package: str) -> bool:
    # An installed addons cannot import beside Keras 3.
    if package in _ONLY_AS_ORIGINAL or (package == ADDONS and relevant([KERAS_2])):
        return False
    try:
        return importlib.util.find_spec(package) is not None
    except ValueError:  # It is imported already, and has no spec.
        return True
