"""Chooses a program's TensorFlow: by its requirements or its day, within what its names allow."""

import re
from typing import Iterator, List, NamedTuple, Optional, Sequence, Tuple

from packaging.specifiers import SpecifierSet

from ...environment.cells import CELLS, Cell, select
from ...environment.well_known import canonical
from ...legacy.catalogue import KERAS_2, KERAS_2_2, KERAS_2_11, KERAS_3, TF_1, V1
from ...legacy.detect import era, evidence, installed, keras_age
from ...legacy.detect.files import shown
from ...legacy.detect.git_dates import LastChange
from ...legacy.detect.keras_use import keras_use
from ...legacy.detect.program import Start
from ...legacy.detect.requirements import Listed
from ...legacy.detect.verdict import Case, Findings, describe, weigh
from .. import companions, fitting

_RELEASES_OF_OPTION = {
    V1: "<2",
    KERAS_2_2: "<2",
    KERAS_2: "<2.11",
    KERAS_2_11: "<2.16",
    KERAS_3: ">=2.16",
}
# Until Keras 2.4, `import keras` mostly ran on TensorFlow 1.
_DAY_OF_KERAS_2_4 = "2020-06-17"
_DAY_OF_TF_2_ALPHA = "2019-03-06"
_LOST_FOR_A_WHILE = r"from keras\.(optimizers|utils) import .*\b(Adam|RMSprop|SGD|to_categorical)\b"


class Limit(NamedTuple):
    cells: List[Cell]
    reason: str


class Names:
    """What a program's names say about its TensorFlow."""

    def __init__(self, start: Start, text: str, change: LastChange, option: Optional[str]) -> None:
        """`option` is the one that the user has asked for, if any."""
        program, entry, _ = start
        self._text = text
        self._day = str(change.day)
        self._findings = Findings(tuple(map(int, CELLS[-1].release.split("."))))
        for use, is_at_top in era.reachable_uses(program, entry):
            self._findings.add(use, is_at_top)
        keras = keras_use(program, entry, installed.follower(program, entry))
        case = Case(self._findings, keras, None, lambda: None, may_use_v1=True, may_use_2_2=True)
        if case.has_models:
            dated = keras_age.by_change(change, case.is_standalone)
            pinned = keras_age.by_requirements(entry, case.is_standalone)
            case = case._replace(pinned=pinned, dated=lambda: dated)
        self._is_standalone = case.is_standalone
        decision = weigh(case)
        self.option = option or decision.option
        self._reason = "you have asked for that era" if option else decision.reason
        # Keras 2.3 ran on both versions, so there the requirement for TensorFlow decides.
        is_for_both = case.pinned and case.pinned.period == keras_age.Period.CHANGEOVER
        self._is_needed = bool(option or self._findings.graph() or not is_for_both)

    def needs(self) -> Iterator[Limit]:
        """Yield the limits that outweigh the requirements, which bots raise and people forget."""
        if self.option and self._is_needed:
            yield Limit(select(_RELEASES_OF_OPTION[self.option]), self._reason)
        keras_3, eager = self._findings.first(KERAS_3), self._findings.eager()
        if keras_3:
            yield Limit(select(">=2.16"), describe(keras_3))
        if eager and self._day >= _DAY_OF_TF_2_ALPHA:
            yield Limit(select(">=2"), describe(eager))
        if self._findings.any_starts_with("tensorflow.compat.v1"):
            yield Limit(select(">=1.13"), "it uses tf.compat.v1")

    def leanings(self) -> Iterator[Limit]:
        """Yield the limits that hold only if the requirements do not say otherwise."""
        if self.option and not self._is_needed:
            yield Limit(select(_RELEASES_OF_OPTION[self.option]), self._reason)
        uses = [use for each in self._findings.by_meaning.values() for use in each]
        old = evidence.strongest([use for use in uses if evidence.era_of(use.text) == TF_1])
        if old and not self._findings.is_after_graphs(is_standalone=False):
            yield Limit(select("<2"), describe(old))
        if self._is_standalone and self._day < _DAY_OF_KERAS_2_4:
            yield Limit(select("<2"), "it imports the Keras that was a package of its own")
        if self._is_standalone and self._findings.has_modules_of_2_2():
            yield Limit(select("<2.6"), "it imports modules that Keras 2.6 lacks")
        if re.search(_LOST_FOR_A_WHILE, self._text):
            yield Limit(select("!=2.6,!=2.7,!=2.8"), "it has names that Keras 2.6 to 2.8 lack")


def asked_for(listed: Listed) -> Limit:
    """Return the cells that a requirement for TensorFlow, or for a companion, allows."""
    name, versions = canonical(listed.requirement.name), listed.requirement.specifier
    reason = f"{shown(str(listed.file))} asks for {listed.requirement.name}{versions}"
    if name in companions.fitting(CELLS[0]):
        return Limit([cell for cell in CELLS if _fits(cell, name, versions)], reason)
    is_too_old = bool(re.search(r"[=<](0|1\.[0-4])\b", str(versions)))
    return Limit(fitting.cells_for(str(versions)) or list(CELLS[:is_too_old]), reason)


def _fits(cell: Cell, name: str, versions: SpecifierSet) -> bool:
    bound = companions.fitting(cell).get(name, "")
    exact = [each.version.rstrip(".*") for each in versions if each.operator == "=="]
    return bound is not None and all(SpecifierSet(bound).contains(v, True) for v in exact)


def choose(limits: Sequence[Limit], day: str) -> Tuple[Cell, List[Limit], List[Limit]]:
    """Return the cell, the limits that have moved the choice, and those that could not be kept.

    The cell is the newest of that day within the limits. An earlier limit outweighs a later one.
    """
    cells, moving, broken = list(CELLS), [], []
    for limit in limits:
        within = [cell for cell in cells if cell in limit.cells]
        if not within:
            broken.append(limit)
            continue
        if _newest_on(day, within) != _newest_on(day, cells):
            moving.append(limit)
        cells = within
    return _newest_on(day, cells), moving, broken


def _newest_on(day: str, cells: List[Cell]) -> Cell:
    return ([cell for cell in cells if cell.first_day <= day] or cells[:1])[-1]
