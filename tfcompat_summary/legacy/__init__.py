"""The catalogue of old names, and `patch`, which restores them.

Each file beside this one restores one API. It lists its names in `ROWS`, and holds what takes
their place. All the files are imported whenever a patched program starts, so they import their
libraries only inside functions.
"""

import sys

from ..patching import stand_in
from ..patching.journal import Journal
from ..patching.layers import Patch, unpatch
from ..patching.modules import ExplainingFinder
from ..patching.restore import restore
from . import catalogue, v1_mode

__all__ = ["patch", "unpatch"]


def patch(*, v1: bool = False, replace_logger: bool = False) -> Patch:
    """Bring back TensorFlow 1's summary API in this process. Never imports TensorFlow.

    It may be called before or after TensorFlow is imported, and more than once. Without
    TensorFlow, `import tensorflow` then gives a stand-in that can write summaries.

    Args:
        v1: Also make `tensorflow` behave as `tf.compat.v1`, with v2 behaviour off.
        replace_logger: Also do `logger.install()`.
    """
    options = ((v1, v1_mode.switch_on), (replace_logger, _replace_logger))
    return Patch([_restore_names, *(layer for is_wanted, layer in options if is_wanted)])


def _restore_names(journal: Journal) -> None:
    journal.insert(sys.meta_path, len(sys.meta_path), ExplainingFinder())
    for library in catalogue.libraries():
        restore(library, journal)
    stand_in.offer(catalogue.libraries(), journal)


def _replace_logger(journal: Journal) -> None:
    from ..logger.installing import install_with

    install_with(journal)
