"""The period of Keras in which a program was written, by its requirements or by its date."""

import enum
import os
from datetime import date
from typing import TYPE_CHECKING, Iterable, NamedTuple, Optional, Sequence, Tuple

from ...environment.detect import is_tensorflow
from .files import shown

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

    from .git_dates import LastChange
    from .requirements import Listed


class Period(enum.IntEnum):
    GRAPHS = 1
    """Keras up to 2.2, and the `tf.keras` of TensorFlow 1."""
    CHANGEOVER = 2
    """Programs for Keras 2.2 and 2.3, and for both versions of TensorFlow, were written."""
    OLD_OPTIMIZERS = 3
    NEW_OPTIMIZERS = 4
    KERAS_3 = 5


class Age(NamedTuple):
    period: Period
    reason: str
    is_exact: bool = True
    """False if the program may be older."""


# The first release, or day, of each period after GRAPHS.
_KERAS_RELEASES = ((2, 3), (2, 4), (2, 11), (3, 0))
_TENSORFLOW_RELEASES = ((2, 0), (2, 0), (2, 11), (2, 16))
_KERAS_DAYS = (date(2019, 9, 17), date(2020, 6, 17), date(2022, 11, 18), date(2023, 11, 28))
_TENSORFLOW_DAYS = (date(2019, 3, 6), date(2019, 9, 30), date(2022, 11, 18), date(2024, 3, 8))

_LINES_OF_MODELS = r"keras|tensorflow|tf\.|layers\."


def by_requirements(script: str, is_standalone: bool) -> Optional[Age]:
    """From the nearest folder that names a version. `is_standalone` means `import keras`."""
    from . import requirements

    for listed in requirements.nearest_first(script):
        of_keras = [each for each in listed if each.requirement.name.lower() == "keras"]
        of_tensorflow = [each for each in listed if is_tensorflow(each.requirement.name)]
        keras = _newest(of_keras, _KERAS_RELEASES)
        tensorflow = _newest(of_tensorflow, _TENSORFLOW_RELEASES)
        # Up to 2.5, `tf.keras` was no part of the package of that name.
        age = (keras or tensorflow) if is_standalone else (tensorflow or keras)
        if keras and keras.period == Period.KERAS_3:
            return keras
        if age or any(each.requirement.specifier for each in of_keras + of_tensorflow):
            return age
    return None


def by_date(files: Sequence[str], is_standalone: bool) -> Optional[Age]:
    from .git_dates import last_change
    from .notebook_dates import last_run

    change = last_change(files, _LINES_OF_MODELS) or last_run(files)
    return None if change is None else by_change(change, is_standalone)


def by_change(change: "LastChange", is_standalone: bool) -> Age:
    starts = _KERAS_DAYS if is_standalone else _TENSORFLOW_DAYS
    period = Period(1 + sum(start <= change.day for start in starts))
    when = f"{'on' if change.is_exact else 'by'} {change.day}"
    return Age(period, f"its code was last changed {when}", change.is_exact)


def _newest(listed: Sequence["Listed"], starts: Sequence[Tuple[int, int]]) -> Optional[Age]:
    """Where files or extras disagree, the project has been run on the newest of them."""
    ages = []
    for requirement, file in _for_this_machine(listed):
        period = _period_of(requirement.specifier, starts)
        if period is not None:
            wish = f"{requirement.name}{requirement.specifier}"
            ages.append(Age(period, f"{shown(os.fspath(file))} asks for {wish}"))
    return max(ages, default=None)


def _for_this_machine(listed: Sequence["Listed"]) -> Iterable["Listed"]:
    def holds(each: "Listed") -> bool:
        marker = each.requirement.marker
        try:
            return marker is None or marker.evaluate({"extra": ""})
        except ValueError:
            return False

    return list(filter(holds, listed)) or listed


def _period_of(versions: "SpecifierSet", starts: Sequence[Tuple[int, int]]) -> Optional[Period]:
    """The period of the newest release that is allowed. None if both Keras 2 and 3 are."""
    from packaging.version import InvalidVersion, Version

    allowed = [
        (major, minor)
        for major in range(5)
        for minor in range(30)
        if versions and f"{major}.{minor}" in versions
    ]
    for specifier in versions:
        try:
            bound = Version(specifier.version.rstrip(".*"))
        except InvalidVersion:
            return None
        if versions.contains(bound, prereleases=True):
            allowed.append((bound.major, bound.minor))
    periods = {Period(1 + sum(start <= release for start in starts)) for release in allowed}
    is_open = Period.KERAS_3 in periods and len(periods) > 1
    return None if is_open else max(periods, default=None)
