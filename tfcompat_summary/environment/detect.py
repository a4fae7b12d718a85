"""Which TensorFlow is here, found without importing it."""

import re
from typing import TYPE_CHECKING, NamedTuple, Optional, Tuple

from ..pickles import pickled_as
from . import releases
from .optional import imported

if TYPE_CHECKING:
    from packaging.version import Version

# Whole names only: tensorflow_estimator, tensorflow_io and others sit beside these.
_DISTRIBUTION = (
    r"(?:tensorflow|tf_nightly|intel_tensorflow|nvidia_tensorflow)"
    r"(?:_(?:cpu|gpu|tpu|intel|aws|macos|rocm|aarch64|avx512|directml|2_0_preview))*"
)


@pickled_as()
class Detection(NamedTuple):
    """What `detect` found."""

    tf_version: Optional["Version"]
    """The version that is imported, else the one that is installed, else None."""
    tf_distribution: Optional[str]
    """The name under which it is installed, such as "tensorflow-cpu"."""
    tf_imported: bool
    """Whether this program has imported it."""


def detect() -> Detection:
    """Describe the TensorFlow of this environment. Never imports it."""
    distribution, version = _installed()
    tf = imported("tensorflow")
    return Detection(_parse(getattr(tf, "__version__", version)), distribution, tf is not None)


def tf_release() -> releases.Release:
    """The numbers of `detect().tf_version`, without the 10 ms that `packaging` takes to import."""
    version = getattr(imported("tensorflow"), "__version__", None) or _installed()[1]
    return releases.numbers(str(version))


def is_tensorflow(distribution: str) -> bool:
    """Whether this is one of the names under which TensorFlow is published."""
    return bool(re.fullmatch(_DISTRIBUTION, re.sub(r"[-.]", "_", distribution.lower())))


def _installed() -> Tuple[Optional[str], Optional[str]]:
    pattern = re.compile(_DISTRIBUTION)
    for installed in releases.on_the_path():
        for name, version in installed.items():
            if pattern.fullmatch(name):
                return name.replace("_", "-"), version
    return None, None


def _parse(text: Optional[str]) -> Optional["Version"]:
    if text is None:
        return None
    from packaging.version import InvalidVersion, Version

    try:
        return Version(text)
    except InvalidVersion:  # Builds from source append all sorts of things.
        release = releases.numbers(text)
        return Version(".".join(map(str, release))) if release else None
