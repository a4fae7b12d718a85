"""A program's era: whether it needs graph mode or Keras 2, from its source alone."""

import itertools
import os
import sys
from typing import (
    Container,
    Dict,
    FrozenSet,
    Iterable,
    Iterator,
    List,
    NamedTuple,
    Optional,
    Sequence,
    Set,
    Tuple,
)

from ...environment import quirks
from ...environment.detect import detect
from ...environment.optional import is_installed_file
from .. import catalogue
from ..catalogue import KERAS_2, KERAS_2_2, KERAS_3, NOT_KERAS_2_2, NOT_V1, V1, options
from . import evidence, installed
from .files import Finder, package_of
from .program import Program, Use
from .reach import Reach
from .relevance import Relevance, Traits
from .source import MAIN, TOP, is_provided

# A file matters to the decision only if it can get at a library, and has a word of a telling name.
_LIBRARY, _WORD = "library", "word"
_BOTH = frozenset([_LIBRARY, _WORD])
# Only TensorFlow 1 has this call, so the eager code beside it says nothing against that version.
_ENABLE_EAGER = "tensorflow.enable_eager_execution"


class Decision(NamedTuple):
    option: Optional[str] = None
    """V1, or the option for a Keras; None leaves the program alone."""
    reason: str = ""
    """The use that decided, as `train.py:12 uses tf.Session`; empty if none did."""

    @property
    def options(self) -> Tuple[str, ...]:
        """The option, and those that come with it."""
        return options.with_implied(self.option)


def decide(
    command: Sequence[str], v1: Optional[bool] = None, keras: Optional[str] = None
) -> Decision:
    """The option for the Python script, or `-m` module, that a command line starts.

    Args:
        command: The command line.
        v1: Whether the user wants graph mode, if they have said.
        keras: The option for the Keras that they want, if they have said.
    """
    if keras in (KERAS_2_2, KERAS_3):
        return Decision(keras)
    if v1:
        return Decision(V1)
    version = detect().tf_version
    start = _start_of(command)
    if version is None or quirks.is_tf1_version(version) or start is None:
        return Decision(keras)
    entry, root = start
    uses = reachable_uses(evidence.new_program([root]), entry)
    decision = _weigh(uses, version.release, may_use_v1=v1 is None)
    return decision if keras is None or decision.option == V1 else Decision(keras)


def is_for_graphs(program: Program, entry: str, function: Optional[str] = None) -> bool:
    """Whether a program, or what one function of a file can reach, counts on the graph API."""
    uses = [use for use, _ in reachable_uses(program, entry, function)]
    return bool(evidence.strongest([use for use in uses if evidence.option_for(use.text) == V1]))


def eras_of_module(program: Program, file: str, entry: Optional[str]) -> FrozenSet[str]:
    """The eras of the old names that one module counts on, in the program that `entry` starts."""
    source = program.source(file)
    uses = {name: _old_uses(program, file, name) for name in source.scopes}
    if any(uses.values()):
        reached = _reached_scopes(program, file, entry)
        uses = {name: found for name, found in uses.items() if name in reached}

    by_era: Dict[str, List[Use]] = {}
    for use in itertools.chain.from_iterable(uses.values()):
        by_era.setdefault(str(evidence.era_of(use.text)), []).append(use)
        if evidence.option_for(use.text) == V1:
            by_era.setdefault(evidence.GRAPHS, []).append(use)
    return frozenset(era for era, found in by_era.items() if evidence.strongest(found))


def _old_uses(program: Program, file: str, scope: str) -> List[Use]:
    source = program.source(file)
    uses = program.uses(file, source.scopes[scope])
    old = [use for use in uses if evidence.era_of(use.text) and not use.is_guarded]
    return [use for use in old if not is_provided(use.text, source.provided())]


def _reached_scopes(program: Program, file: str, entry: Optional[str]) -> Container[str]:
    """The scopes of a file that can run. Where nothing is seen to import it, any of them can."""
    if entry is not None:
        is_followed = installed.follower(program, entry)

        def follows(other: str) -> bool:
            return is_followed(other) or package_of(other) == package

        def traits_of(other: str) -> Traits:
            """Only the files that lead to this one matter."""
            return frozenset([other]) & needed

        package = package_of(file)
        needed = frozenset([file])
        reach = Reach(program, follows, Relevance(program, follows, traits_of, needed).matters)
        scopes = {name for home, name in reach.walk(entry) if home == file}
        if scopes or file in reach.optional_files:
            return scopes
    return program.source(file).scopes.keys() - {MAIN}


def _start_of(command: Sequence[str]) -> Optional[Tuple[str, str]]:
    """The first file of the program, and the folder that Python puts on its path."""
    for before, word in zip(["", *command], command):
        if before == "-m":
            finder = Finder([os.getcwd()], evidence.PORTED_PACKAGES)
            files = finder.locate(os.path.abspath("_"), f"{word}.__main__").files
            return (files[-1], os.getcwd()) if files else None
        if os.path.isfile(word) and (word.endswith(".py") or before == sys.executable):
            return os.path.abspath(word), os.path.dirname(os.path.realpath(word))
    return None


def reachable_uses(
    program: Program, entry: str, function: Optional[str] = None
) -> Iterator[Tuple[Use, bool]]:
    """Each unguarded use that can run, and whether it runs as soon as its file is loaded."""
    follows = installed.follower(program, entry)
    relevance = Relevance(program, follows, _Skimmer(program).traits_of, needed=_BOTH)
    provided: Set[str] = set()
    for file, name in Reach(program, follows, relevance.matters).walk(entry, function):
        source = program.source(file)
        if name == TOP:
            provided |= source.provided()
        for use in program.uses(file, source.scopes[name]):
            if not (use.is_guarded or is_provided(use.text, provided)):
                yield use, name in (TOP, MAIN)


class _Skimmer:
    def __init__(self, program: Program) -> None:
        self._program = program
        rows, signs = catalogue.index().by_path, catalogue.signs()
        names = [sign for sign in signs if sign[0].isalpha()]
        self._words = evidence.last_words([*names, *(p for p, row in rows.items() if row.option)])
        # These tell something even in a file that imports nothing.
        self._texts = [
            spelling.rstrip(")")
            for sign in signs.keys() - names
            for spelling in (sign, sign.replace("'", '"'))
        ]

    def traits_of(self, file: str) -> Traits:
        skim = self._program.skim(file)
        if any(text in skim.text for text in self._texts):
            return _BOTH
        has_library = "tensorflow" in skim.words or "keras" in skim.words
        has_word = not self._words.isdisjoint(skim.words)
        return frozenset([_LIBRARY] * has_library + [_WORD] * has_word)


def _weigh(
    uses: Iterable[Tuple[Use, bool]], release: Tuple[int, ...], may_use_v1: bool
) -> Decision:
    by_option: Dict[Optional[str], List[Use]] = {}
    libraries = set()
    for use, is_at_top in uses:
        libraries.add(use.text.partition(".")[0])
        option = evidence.option_for(use.text) if _is_broken(use.text, release) else None
        is_certain = (is_at_top and not use.is_conditional) or use.text == _ENABLE_EAGER
        if option == V1 and may_use_v1 and is_certain:
            return Decision(V1, _describe(use))
        by_option.setdefault(option, []).append(use)

    graph = evidence.strongest(by_option.get(V1, []))
    keras = evidence.strongest(by_option.get(KERAS_2, []))
    eager = [
        use
        for use in by_option.get(NOT_V1, [])
        if not (use.text.startswith(".") and "torch" in libraries)  # Its tensors have `.numpy()`.
    ]
    if graph and may_use_v1 and not eager:
        return Decision(V1, _describe(graph))
    if keras:
        # A program for the separate Keras package ran in graph mode, unless it shows otherwise.
        is_2_2 = "keras" in libraries and not eager and NOT_KERAS_2_2 not in by_option
        return Decision(KERAS_2_2 if is_2_2 and may_use_v1 else KERAS_2, _describe(keras))
    if graph and may_use_v1:
        return Decision(None, f"{_describe(graph)}, but {_describe(eager[0])}")
    return Decision()


def _is_broken(use: str, release: Tuple[int, ...]) -> bool:
    """False for the old Keras names that this TensorFlow's Keras still has."""
    if use.startswith("keras.") and quirks.keras_has_old_modules(release):
        return False
    is_in_keras_2 = not use.startswith("keras.") or catalogue.index().covering(use) is None
    return quirks.brings_keras_3(release) or not (
        is_in_keras_2 and evidence.option_for(use) == KERAS_2
    )


def _describe(use: Use) -> str:
    path = use.file
    if is_installed_file(path):
        shown = os.path.relpath(path, os.path.dirname(package_of(path)))
    else:
        shown = path[len(os.getcwd()) + 1 :] if path.startswith(os.getcwd() + os.sep) else path
    return f"{shown}:{use.line} uses {evidence.short_name(use.text)}"
