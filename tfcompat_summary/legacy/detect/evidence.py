"""What a use in source code tells about the libraries that the code was written for."""

import functools
import re
from typing import TYPE_CHECKING, FrozenSet, Optional, Sequence

from .. import catalogue
from ..catalogue import KERAS_2, TF_1, V1
from ..catalogue.keras_signs import GENERATOR_METHODS

if TYPE_CHECKING:
    from .program import Program, Use

# They are written for TensorFlow 2, and their code is never read.
PORTED_PACKAGES = (
    *("keras", "tensorboard", "tensorflow", "tensorflow_core", "tf_keras", "tf_slim"),
    *("tensorflow_addons", "tensorflow_estimator", "tfcompat_summary"),
)

# This stands among a module's eras, beside TF_1, if the module counts on the graph API.
GRAPHS = "graphs"

# Fewer old names than this, all of them in branches, may be a path that is never taken.
_MIN_CONDITIONAL_NAMES = 3


@functools.lru_cache(maxsize=None)
def option_for(use: str) -> Optional[str]:
    """The option of the patch that a use speaks for, or against."""
    signs = catalogue.signs()
    if use in signs or not use.replace(".", "_").isidentifier():
        return signs.get(use)
    row = catalogue.index().covering(use)
    if row is not None:
        return row.option
    parent = use.rpartition(".")[0]
    return option_for(parent) if "." in parent else None


def names_a_library(use: str) -> bool:
    """False for a sign that is a string, or a method of an unknown object."""
    return use.partition(".")[0].isidentifier()


def tells_alone(use: str) -> bool:
    """False for a sign such as `.fit(workers=)`, which means nothing in a program without Keras."""
    return names_a_library(use) or use in GENERATOR_METHODS


def needs_option(use: str) -> bool:
    return option_for(use) in (V1, KERAS_2)


@functools.lru_cache(maxsize=None)
def era_of(use: str) -> Optional[str]:
    """TF_1 for a name that TensorFlow 2 never had, else the library that has lost it, or None."""
    library, row = use.partition(".")[0], catalogue.index().covering(use)
    if row is not None:
        return row.era or (TF_1 if library == "tensorflow" else library)
    is_old_module = use.startswith(
        ("tensorflow.contrib", "tensorflow.examples", "tensorflow.tensorboard")
    )
    return TF_1 if is_old_module or option_for(use) == V1 else None


def strongest(uses: Sequence["Use"]) -> Optional["Use"]:
    """The use that shows best that code counts on old names, or None if they do not show it."""
    unconditional = [use for use in uses if not use.is_conditional]
    are_many = len({use.text for use in uses}) >= _MIN_CONDITIONAL_NAMES
    return unconditional[0] if unconditional else uses[0] if are_many else None


def short_name(use: str) -> str:
    """A use as programs spell it."""
    return re.sub(r"^numpy\b", "np", re.sub(r"^tensorflow\b", "tf", use))


def new_program(roots: Sequence[str]) -> "Program":
    """A reader for the files in `roots` and on `sys.path`, which knows the catalogue's names."""
    from .program import Program
    from .reading import Vocabulary

    libraries = {*catalogue.rows(), *PORTED_PACKAGES, "torch"}
    signs = catalogue.signs()
    # Keras's signs end in words such as `mean`, which would lead into every file.
    rare = [sign for sign in signs if signs[sign] == V1 or "keras" not in sign]
    # So do the names that scipy took from numpy.
    names = [path for path in catalogue.index().by_path if path.rpartition(".")[0] != "scipy"]
    paths = [*names, *filter(names_a_library, rare), "keras", "lr"]
    return Program(
        roots,
        Vocabulary(libraries, catalogue.signs()),
        telling_words=last_words(paths),
        is_old=lambda use: era_of(use) is not None,
    )


def last_words(uses: Sequence[str]) -> FrozenSet[str]:
    """Whatever aliases a file has, it cannot spell one of these uses without one of the words."""
    names = (use.replace("(", ".").strip(".*)=[]'") for use in uses)
    return frozenset(name.rpartition(".")[2] for name in names)
