"""The catalogue of old names, and `patch`, which restores them.

Most files here restore one API: they list its names in `ROWS`, and hold what takes their place.
`catalogue` collects the rows, `evidence` matches them to source code, and `packages` says what to
install. All the files are imported whenever a patched program starts, so they import their
libraries only inside functions, and keep long replacements in `shims/`.
"""

import functools
from typing import Collection

from . import catalogue, keras_2, old_arrays, other_writers, v1_mode
from .engine import stand_in
from .engine.hooks import after_import
from .engine.journal import Journal
from .engine.layers import Patch, unpatch
from .engine.restore import restore

__all__ = ["patch", "unpatch"]


def patch(
    *, v1: bool = False, replace_logger: bool = False, replace_writers: bool = False
) -> Patch:
    """Bring back TensorFlow 1's names in this process. Never imports TensorFlow.

    It may be called before or after TensorFlow is imported, and more than once. Without
    TensorFlow, `import tensorflow` then gives a stand-in that can write summaries.

    Args:
        v1: Also turn on graph mode and Keras 2. To the program, `tensorflow` is then
            `tf.compat.v1`; libraries that were written for TensorFlow 2 still see that.
        replace_logger: Also do `logger.install()`.
        replace_writers: Serve `tensorboardX`, `torch.utils.tensorboard` and `tensorboard_logger`
            from our writer even where they work, and to libraries too.
    """
    options = {"v1": v1, "replace_logger": replace_logger, "replace_writers": replace_writers}
    return apply([name for name, is_wanted in options.items() if is_wanted])


def apply(options: Collection[str]) -> Patch:
    """As `patch`, with the options by name. `run` can also choose Keras 2 without graph mode."""
    layers = (
        (_restore_names, True),
        (keras_2.switch_on, catalogue.V1 in options or catalogue.KERAS_2 in options),
        (old_arrays.explain_failures, catalogue.V1 in options or catalogue.KERAS_2 in options),
        (v1_mode.switch_on, catalogue.V1 in options),
        (_replace_logger, "replace_logger" in options),
        (other_writers.replace, "replace_writers" in options),
    )
    return Patch([layer for layer, is_wanted in layers if is_wanted])


def _restore_names(journal: Journal) -> None:
    libraries = list(catalogue.libraries().values())
    for library in libraries:
        restore(library, journal)
    for module, change in catalogue.import_hooks():
        after_import(module, functools.partial(change, journal=journal), journal)  # type: ignore[call-arg]
    stand_in.offer(libraries, journal)


def _replace_logger(journal: Journal) -> None:
    from ..logger.installing import install_with

    install_with(journal)
