"""`patch`, which joins the catalogue to the engine."""

import functools
from typing import Any, Collection, Dict, List, Optional, Type

from . import catalogue
from .catalogue import KERAS_2, KERAS_2_2, KERAS_2_11, V1
from .catalogue import options as keras_options
from .engine import stand_in
from .engine.hooks import after_import
from .engine.journal import Journal
from .engine.layers import Patch, is_applied, unpatch
from .engine.library import Library
from .engine.restore import restore
from .engine.sources import resolve
from .shims import fetched_packages, last_resort, lost_packages, rewriting, v1_mode
from .shims.libraries import keras as keras_2
from .shims.libraries import python, writers
from .shims.libraries.base import OldLibrary
from .shims.libraries.tensorflow import TensorFlow

__all__ = ["patch", "unpatch"]

_CLASSES: Dict[str, Type[OldLibrary]] = {
    "keras": keras_2.Keras,
    "tensorflow": TensorFlow,
    **python.CLASSES,
    **dict.fromkeys(writers.NAMES, writers.WriterLibrary),
}


def patch(
    *,
    v1: bool = False,
    keras: Optional[str] = None,
    replace_logger: bool = False,
    replace_writers: bool = False,
) -> Patch:
    """Bring back TensorFlow 1's names in this process. Never imports TensorFlow.

    It may be called before or after TensorFlow is imported, and more than once. Without
    TensorFlow, `import tensorflow` then gives a stand-in that can write summaries.

    Args:
        v1: Also turn on graph mode and Keras 2. To the program, `tensorflow` is then
            `tf.compat.v1`; libraries that were written for TensorFlow 2 still see that.
        keras: The Keras that the program was written for. "2.2" is the real Keras 2.2.4, and
            turns on `v1`. "2" is Keras 2, in eager mode unless `v1` is given; call `patch` before
            the program first uses `tf.keras`. "2.11" is the same, with the optimizers of
            TensorFlow 2.11 to 2.15. "3" leaves Keras as it is.
        replace_logger: Also do `logger.install()`.
        replace_writers: Put our writer in place of those of `tensorboardX`,
            `torch.utils.tensorboard` and `tensorboard_logger`, even where they work, for all code.
    """
    chosen = keras_options.for_keras(keras, v1=v1 or None)
    keras_options.refuse_if_not_installed(chosen)
    if chosen == catalogue.KERAS_3 and is_applied(keras_2.switch_on):
        raise ValueError("Keras 2 is on in this process already, so Keras 3 cannot be chosen")
    if chosen in (KERAS_2, KERAS_2_11):
        keras_2.warn_if_missing()
    options = {"v1": v1, "replace_logger": replace_logger, "replace_writers": replace_writers}
    wanted = [name for name, is_wanted in options.items() if is_wanted]
    return apply([*wanted, *keras_options.with_implied(chosen)])


def apply(options: Collection[str]) -> Patch:
    """As `patch`, with the options by name."""
    has_keras_2 = V1 in options or KERAS_2 in options
    layers = (
        (_restore_names, True),
        (last_resort.offer, True),
        (rewriting.switch_on, True),
        (keras_2.switch_on, has_keras_2),
        (keras_2.catch_up, KERAS_2 in options and V1 not in options),
        (keras_2.take_old_optimizers, has_keras_2 and KERAS_2_11 not in options),
        (keras_2.take_old_variable_names, V1 in options),
        (keras_2.explain_keras_3, not has_keras_2 and catalogue.KERAS_3 not in options),
        (_redirect_private_keras, has_keras_2),
        (v1_mode.switch_on, V1 in options),
        (_take_keras_2_2, KERAS_2_2 in options),
        (_replace_logger, "replace_logger" in options),
        (writers.replace, "replace_writers" in options),
    )
    return Patch([layer for layer, is_wanted in layers if is_wanted])


def _restore_names(journal: Journal) -> None:
    libraries: List[Library] = [
        _CLASSES.get(name, OldLibrary)(name, rows) for name, rows in catalogue.rows().items()
    ]
    fetched_packages.offer(journal)
    restore(libraries, journal)
    for hook in catalogue.hooks():
        after_import(hook.module, functools.partial(_call, hook.source, journal), journal)
    stand_in.offer(libraries, journal)
    lost_packages.offer(journal)


def _call(source: str, journal: Journal, module: Any) -> None:
    resolve([source])(module, journal)


def _take_keras_2_2(journal: Journal) -> None:
    from .originals import keras_2_2

    keras_2_2.switch_on(journal)


def _redirect_private_keras(journal: Journal) -> None:
    from .shims import private_keras

    private_keras.switch_on(journal)


def _replace_logger(journal: Journal) -> None:
    from ..logger.installing import install_with

    install_with(journal)
