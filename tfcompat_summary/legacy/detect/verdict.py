"""Weighs what is known of a program, and chooses the option of the patch for it."""

import collections
import enum
import importlib.util
from typing import Callable, Dict, Iterable, List, NamedTuple, Optional, Set, Tuple

from ...environment import quirks
from ...environment.releases import Release
from .. import catalogue
from ..catalogue import KERAS_2, KERAS_2_2, KERAS_2_11, KERAS_3, NOT_KERAS_2_2, NOT_V1, V1, options
from ..catalogue import keras_signs as signs
from ..catalogue.tf_estimator import CANNED, FOR_VERSION_2
from ..originals import packages, store, wheels
from . import evidence, notebooks, whole_notebook
from .files import shown
from .keras_age import Age, Period
from .keras_use import KerasUse
from .program import Start, Use

# Only TensorFlow 1 has this call, so the eager code beside it says nothing against that version.
_ENABLE_EAGER = "tensorflow.enable_eager_execution"


class Ground(enum.Enum):
    """What a decision rests on."""

    NEED = "the user's wish, or names that work only so"
    FAILURE = "something that fails on this TensorFlow's Keras"
    AGE = "the program's age; it may run as it is"


class Decision(NamedTuple):
    option: Optional[str] = None
    """V1, or the option for a Keras; None leaves the program alone."""
    reason: str = ""
    """What decided, as `train.py:12 uses tf.Session`; empty if nothing did, or the user."""
    ground: Ground = Ground.NEED
    start: Optional[Start] = None
    """The program as it was read, so that other questions need not parse it again."""
    doubt: str = ""
    """The use of a canned Estimator, if nothing tells which version's defaults it expects."""

    @property
    def options(self) -> Tuple[str, ...]:
        """The option, and those that come with it."""
        return options.with_implied(self.option)


class Findings:
    """The uses that a program can reach, by what they speak for."""

    def __init__(self, release: Release) -> None:
        self.release = release
        self.texts: Set[str] = set()
        self.by_meaning: Dict[Optional[str], List[Use]] = collections.defaultdict(list)
        self.certain: Dict[Optional[str], Use] = {}
        """The first of each meaning that is sure to run."""

    def add(self, use: Use, is_at_top: bool) -> None:
        meaning = evidence.option_for(use.text)
        if meaning in (V1, KERAS_2) and not _is_broken(use.text, self.release):
            meaning = None
        self.texts.add(use.text)
        self.by_meaning[meaning].append(use)
        if (is_at_top and not use.is_conditional) or use.text == _ENABLE_EAGER:
            self.certain.setdefault(meaning, use)

    def first(self, meaning: str) -> Optional[Use]:
        return next(iter(self.by_meaning[meaning]), None)

    def any_starts_with(self, *starts: str) -> bool:
        return any(text.startswith(starts) for text in self.texts)

    def eager(self) -> Optional[Use]:
        has_torch = self.any_starts_with("torch")  # Its tensors have `.numpy()` too.
        uses = (use for use in self.by_meaning[NOT_V1] if not (has_torch and use.text[0] == "."))
        return next(uses, None) or self.first(KERAS_3)

    def graph(self) -> Optional[Use]:
        """The use that shows that the program needs graph mode, unless `eager` outweighs it."""
        return self.certain.get(V1) or evidence.strongest(self.by_meaning[V1])

    def keras_2(self, has_models: bool) -> Optional[Use]:
        """The use that shows that this TensorFlow's Keras will not do."""
        uses = self.by_meaning[KERAS_2]
        if self.first(signs.STATEFUL):
            uses = [use for use in uses if use.text != ".reset_states()"]
        if not has_models:
            return evidence.strongest([use for use in uses if evidence.tells_alone(use.text)])
        if quirks.brings_keras_3(self.release):
            uses = uses + self.by_meaning[signs.DISABLES_EAGER]
        return evidence.strongest(uses)

    def canned_estimator(self) -> Optional[Use]:
        uses = (use for each in self.by_meaning.values() for use in each)
        return next((use for use in uses if use.text.startswith(CANNED)), None)

    def old_key(self) -> Optional[Use]:
        is_renamed = self.first(signs.ASKS_FOR_ACCURACY) and not self.first(signs.NAMES_ACC)
        return self.first(signs.OLD_KEY) if is_renamed else None

    def is_after_graphs(self, is_standalone: bool) -> bool:
        """Whether it has something that Keras 2.2, or else the Keras of TensorFlow 1, lacked."""
        later = (NOT_KERAS_2_2, signs.NEW_OPTIMIZER, signs.DISABLES_EAGER)
        gives_fit_a_generator = not (
            self.texts.isdisjoint(signs.FIT_WITH_GENERATOR) or ".fit_generator()" in self.texts
        )
        return bool(
            self.eager()
            or any(map(self.first, later))
            or self.any_starts_with(*signs.LATE_KERAS_2_NAMES)
            or (is_standalone and gives_fit_a_generator)
        )

    def has_modules_of_2_2(self) -> bool:
        index = catalogue.index()
        return any(text.startswith("keras.") and index.covering(text) for text in self.texts)


class Case(NamedTuple):
    """All that is known of a program."""

    findings: Findings
    keras: KerasUse
    pinned: Optional[Age]
    dated: Callable[[], Optional[Age]]
    """It starts git, and so is called only when nothing else tells."""
    may_use_v1: bool
    may_use_2_2: bool
    ages: Callable[[], Iterable[Optional[Age]]] = tuple
    """By its requirements and then by its date, even if it has no Keras models."""

    @property
    def has_models(self) -> bool:
        return self.keras.in_keras or self.keras.in_tensorflow

    @property
    def is_standalone(self) -> bool:
        """The layers of the two packages could not be mixed before Keras 2.4."""
        imports_keras = self.keras.in_keras or self.findings.any_starts_with("keras.")
        return imports_keras and not self.keras.in_tensorflow


def weigh(case: Case) -> Decision:
    findings = case.findings
    graph = findings.graph() if case.may_use_v1 else None
    eager = findings.eager()
    if graph and (V1 in findings.certain or not eager):
        return in_graph_mode(case, describe(graph))
    decision = _with_estimators_defaults(case, _keras_for(case))
    if graph and eager and decision.option is None:
        return Decision(None, f"{describe(graph)}, but {describe(eager)}")
    return decision


def in_graph_mode(case: Case, reason: str) -> Decision:
    """Graph mode is settled. This chooses between Keras 2.2 and the Keras of TensorFlow."""
    is_later = case.findings.is_after_graphs(is_standalone=True)
    has_its_own = quirks.includes_keras(case.findings.release) and importlib.util.find_spec("keras")
    is_2_2 = case.may_use_2_2 and case.is_standalone and not (is_later or has_its_own)
    return Decision(KERAS_2_2 if is_2_2 else V1, reason)


def within_means(decision: Decision) -> Decision:
    """What is left of a decision if its Keras is not here, and could not be fetched.

    A program that runs on Keras 3 must not get a graph mode in which it would fail.
    """
    if decision.ground == Ground.NEED:
        return decision
    has_keras_2 = not packages.missing(["tf_keras"])
    is_2_2 = decision.option == KERAS_2_2
    if store.folder_of(wheels.KERAS_2_2) if is_2_2 else has_keras_2:
        return decision
    if decision.ground == Ground.AGE:
        return decision._replace(option=None)
    return decision if has_keras_2 else decision._replace(option=KERAS_2)


def _keras_for(case: Case) -> Decision:
    findings = case.findings
    if findings.first(KERAS_3):
        return Decision()
    pinned = case.pinned
    if pinned and pinned.period == Period.KERAS_3:
        # Bots raise the pins of old projects. Such a program would end at its first lines.
        if KERAS_2 not in findings.certain:
            return Decision()
        pinned = None

    sign = findings.keras_2(case.has_models)
    age = pinned or _by_names(case, sign) or case.dated()
    if age is None or age.period == Period.KERAS_3:
        return Decision()
    if not sign and quirks.includes_keras(findings.release):
        return Decision()
    # A program for `import keras` may have run on 2.3 or 2.2, and those two train alike.
    is_on_edge = age.period == Period.CHANGEOVER and case.is_standalone and sign
    ground = Ground.FAILURE if sign else Ground.AGE
    if (age.period == Period.GRAPHS or is_on_edge) and _can_run_as_graph(case):
        return in_graph_mode(case, age.reason)._replace(ground=ground)
    if _has_new_optimizers(findings, age):
        is_needed = sign or quirks.brings_keras_3(findings.release)
        return Decision(KERAS_2_11, age.reason, ground) if is_needed else Decision()
    is_needed = sign or quirks.has_new_optimizers(findings.release)
    return Decision(KERAS_2, age.reason, ground) if is_needed else Decision()


def _with_estimators_defaults(case: Case, decision: Decision) -> Decision:
    """Only graph mode gives the canned Estimators of version 1."""
    findings = case.findings
    canned = findings.canned_estimator()
    if canned is None or V1 in decision.options or not case.may_use_v1:
        return decision
    if findings.is_after_graphs(is_standalone=False) or findings.any_starts_with(*FOR_VERSION_2):
        return decision
    age = next(filter(_tells_the_version, case.ages()), None)
    if age is None:
        is_ours = quirks.brings_keras_3(findings.release)  # Before, it runs as it does without us.
        return decision._replace(doubt=describe(canned)) if is_ours else decision
    if age.period != Period.GRAPHS:
        return decision
    ground = decision.ground if decision.option else Ground.AGE
    return in_graph_mode(case, age.reason)._replace(ground=ground)


def _tells_the_version(age: Optional[Age]) -> bool:
    """No Estimator ran beside Keras 3, so such a pin or date is not that of the program."""
    if age is None or age.period in (Period.CHANGEOVER, Period.KERAS_3):
        return False
    return age.is_exact or age.period == Period.GRAPHS


def _by_names(case: Case, sign: Optional[Use]) -> Optional[Age]:
    findings = case.findings
    old_key = findings.old_key() if case.has_models else None
    if old_key and not findings.is_after_graphs(case.is_standalone):
        return Age(Period.GRAPHS, describe(old_key))
    if sign is None:
        return None

    # The sign shows Keras 2. Most of them hold for all its periods, so the date chooses among them.
    dated = case.dated()
    if case.is_standalone and findings.has_modules_of_2_2() and _can_run_as_graph(case):
        period = Period.CHANGEOVER
    elif dated and dated.period != Period.KERAS_3 and dated.is_exact:
        period = dated.period
    elif dated and dated.period == Period.GRAPHS:
        period = Period.GRAPHS
    else:
        period = Period.CHANGEOVER
    is_in_doubt = period == Period.CHANGEOVER and findings.first(signs.READS_ACCURACY)
    return Age(Period.OLD_OPTIMIZERS if is_in_doubt else period, describe(sign))


def _can_run_as_graph(case: Case) -> bool:
    is_allowed = case.may_use_v1 and (case.may_use_2_2 or not case.is_standalone)
    return is_allowed and not case.findings.is_after_graphs(case.is_standalone)


def _has_new_optimizers(findings: Findings, age: Age) -> bool:
    if not findings.texts.isdisjoint(signs.OLD_OPTIMIZER_SIGNS):
        return False
    is_by_age = age.period == Period.NEW_OPTIMIZERS and age.is_exact
    return is_by_age or bool(findings.first(signs.NEW_OPTIMIZER))


def _is_broken(use: str, release: Release) -> bool:
    """False for the old names and calls that this TensorFlow's Keras still takes."""
    if quirks.brings_keras_3(release):
        return True
    if use in signs.OLD_OPTIMIZER_SIGNS:
        return quirks.has_new_optimizers(release)
    if ".wrappers.scikit_learn" in use:
        return not quirks.has_scikit_learn_wrappers(release)
    if use == ".predict_classes()":
        return not quirks.includes_keras(release)
    if use.startswith("keras.") and quirks.keras_has_old_modules(release):
        return False
    is_old_module = use.startswith("keras.") and catalogue.index().covering(use) is not None
    return is_old_module or evidence.option_for(use) == V1


def describe(use: Use) -> str:
    place = f"{shown(use.file)}:{use.line}"
    if whole_notebook.is_notebook(use.file):
        cell, line = notebooks.read(use.file).place(use.line)
        place = f"{shown(use.file)} (cell {cell}, line {line})"
    return f"{place} uses {evidence.short_name(use.text)}"
