"""Which TensorFlow is here, found without importing it."""

import os
import re
import sys
from typing import TYPE_CHECKING, NamedTuple, Optional, Tuple

from ..pickles import pickled_as
from .optional import imported

if TYPE_CHECKING:
    from packaging.version import Version

# Whole names only: tensorflow_estimator, tensorflow_io and others sit beside these.
_DISTRIBUTION = (
    r"(?:tensorflow|tf_nightly|intel_tensorflow|nvidia_tensorflow)"
    r"(?:_(?:cpu|gpu|tpu|intel|aws|macos|rocm|aarch64|avx512|directml|2_0_preview))*"
)
_METADATA_FOLDER = r"(?i)({})-(\d[^-]*?)(?:-py[\d.]+)?\.(?:dist|egg)-info"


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


def is_tensorflow(distribution: str) -> bool:
    """Whether this is one of the names under which TensorFlow is published."""
    return bool(re.fullmatch(_DISTRIBUTION, re.sub(r"[-.]", "_", distribution.lower())))


def installed_version(distribution: str) -> Optional["Version"]:
    """The version of any other package, by its name with underscores."""
    return _parse(_installed(re.escape(distribution))[1])


def _installed(distribution: str = _DISTRIBUTION) -> Tuple[Optional[str], Optional[str]]:
    # Listing the folders takes under 1 ms. importlib.metadata takes 65 ms, and needs Python 3.8.
    pattern = re.compile(_METADATA_FOLDER.format(distribution))
    for folder in sys.path:
        try:
            names = sorted(os.listdir(folder or "."))
        except OSError:
            continue
        for name in names:
            match = name.endswith("-info") and pattern.fullmatch(name)
            if match:
                return match.group(1).lower().replace("_", "-"), match.group(2)
    return None, None


def _parse(text: Optional[str]) -> Optional["Version"]:
    if text is None:
        return None
    from packaging.version import InvalidVersion, Version

    try:
        return Version(text)
    except InvalidVersion:  # Builds from source append all sorts of things.
        release = re.match(r"\d+(\.\d+)*", text)
        return Version(release.group()) if release else None
