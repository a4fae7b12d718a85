"""The options of the patch that choose a Keras, and which of them go together."""

from typing import Optional, Tuple

from ...environment import quirks
from ...environment.detect import detect
from . import KERAS_2, KERAS_2_2, KERAS_2_11, KERAS_3, V1

BY_KERAS_VERSION = {"2.2": KERAS_2_2, "2": KERAS_2, "2.11": KERAS_2_11, "3": KERAS_3}

_IMPLIED = {KERAS_2_2: (V1,), KERAS_2_11: (KERAS_2,)}
_RULED_OUT = {
    V1: (KERAS_3,),
    KERAS_2_2: (KERAS_3,),
    KERAS_2: (KERAS_2_2, KERAS_2_11, KERAS_3),
    KERAS_2_11: (KERAS_2_2, KERAS_3),
    KERAS_3: (V1, KERAS_2_2, KERAS_2, KERAS_2_11),
}


def with_implied(option: Optional[str]) -> Tuple[str, ...]:
    return (*_IMPLIED.get(option, ()), option) if option else ()


def ruled_out_by(option: Optional[str]) -> Tuple[str, ...]:
    return _RULED_OUT.get(option or "", ())


def for_keras(version: Optional[str], v1: Optional[bool]) -> Optional[str]:
    """The option for the Keras that the user names. `v1` is None if they leave graph mode open."""
    if version is None:
        return None
    option = BY_KERAS_VERSION.get(str(version))
    if option is None:
        raise ValueError(f'keras must be "2.2", "2", "2.11" or "3", not {version!r}')
    if option == KERAS_2_2 and v1 is False:
        raise ValueError("Keras 2.2 runs only in graph mode; for eager mode, choose Keras 2")
    if option == KERAS_3 and v1:
        raise ValueError("Keras 3 cannot run in graph mode; choose Keras 2 or 2.2")
    return option


def refuse_if_not_installed(option: Optional[str]) -> None:
    version = detect().tf_version if option == KERAS_3 else None
    if version is not None and not quirks.brings_keras_3(version.release):
        raise ValueError(f"Keras 3 comes with TensorFlow 2.16 and later, and this is {version}")
