"""Whether a program has Keras models, and from which of the two packages."""

from typing import Callable, List, NamedTuple, Sequence, Set

from ...environment.optional import is_installed_file
from ..catalogue.keras_signs import IN_TENSORFLOW, MODEL_PARTS, STANDALONE
from .program import Program

_OF_KERAS = tuple(f"{package}.{part}." for package in STANDALONE for part in MODEL_PARTS)
_OF_TENSORFLOW = (
    *(f"{package}.{part}." for package in IN_TENSORFLOW for part in MODEL_PARTS),
    *(f"tensorflow.python.keras.{part}." for part in MODEL_PARTS),
    "tensorflow.optimizers.",
)


class KerasUse(NamedTuple):
    in_keras: bool
    """Whether it makes models with `import keras`."""
    in_tensorflow: bool
    """Whether it makes models with `tf.keras`."""
    own_files: List[str]
    """Those of its files that name TensorFlow or Keras, and are no part of an installed package."""


def keras_use(program: Program, entry: str, follows: Callable[[str], bool]) -> KerasUse:
    """It stops at the first file that shows a use, so a large program is hardly parsed."""
    skims = {file: program.skim(file) for file in _imported_files(program, entry, follows)}
    files = [file for file, skim in skims.items() if skim.words & {"keras", "tensorflow"}]
    with_keras = [file for file in files if skims[file].words & {"keras", "optimizers"}]

    def any_file_uses(library: str, names: Sequence[str]) -> bool:
        return any(
            f"{use.text}.".startswith(tuple(names)) and not use.is_guarded
            for file in with_keras
            if any(path.partition(".")[0] == library for path in skims[file].imports)
            for use in program.all_uses(file)
        )

    return KerasUse(
        in_keras=any_file_uses("keras", _OF_KERAS),
        in_tensorflow=any_file_uses("tensorflow", _OF_TENSORFLOW),
        own_files=[file for file in files if not is_installed_file(file)],
    )


def _imported_files(program: Program, entry: str, follows: Callable[[str], bool]) -> List[str]:
    files = [entry]
    seen: Set[str] = {entry}
    for file in files:
        new = sorted(filter(follows, program.imported_by(file) - seen))
        seen.update(new)
        files += new
    return files
