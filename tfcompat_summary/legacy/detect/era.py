"""A program's era: whether it needs graph mode, and which Keras."""

import functools
import itertools
import os
import sys
from typing import (
    Callable,
    Container,
    Dict,
    FrozenSet,
    Iterator,
    List,
    Optional,
    Sequence,
    Set,
    Tuple,
)

from ...environment import quirks, releases
from ...environment.cells import CELLS
from ...environment.detect import tf_release
from ...environment.optional import is_installed_file
from ...environment.releases import Release
from ..catalogue import KERAS_2_2, KERAS_3, V1
from . import evidence, installed, keras_age, whole_notebook
from .files import Finder, package_of
from .keras_use import keras_use
from .program import Program, Start, Use
from .reach import Reach
from .relevance import Relevance, Traits
from .source import MAIN, TOP, is_provided
from .telling import ALL, FOR_A_CHANGE, NEEDED, Skimmer, Sought
from .verdict import Case, Decision, Findings, in_graph_mode, weigh

__all__ = ["Decision", "decide", "eras_of_module", "foresee", "is_for_graphs", "reachable_uses"]
__all__ += ["start_of"]


def decide(
    command: Sequence[str], v1: Optional[bool] = None, keras: Optional[str] = None
) -> Decision:
    """The option for the Python script, or `-m` module, that a command line starts.

    Args:
        command: The command line.
        v1: Whether the user wants graph mode, if they have said.
        keras: The option for the Keras that they want, if they have said.
    """
    release = tf_release()
    place = start_of(command) if quirks.is_tf2_release(release) else None
    start = Start(evidence.new_program([place[1]]), *place) if place else None
    return _choose(start, release, v1, keras)._replace(start=start)


def foresee(start: Start) -> Decision:
    """What `run` will decide by itself. With no TensorFlow here, the newest will be installed."""
    release = tf_release() or releases.numbers(CELLS[-1].release)
    if quirks.is_tf1_release(release):
        return Decision()
    return _choose(start, release, v1=None, keras=None)._replace(start=start)


def _choose(
    start: Optional[Start], release: Release, v1: Optional[bool], keras: Optional[str]
) -> Decision:
    wish = Decision(V1 if v1 and keras != KERAS_2_2 else keras)
    if keras in (KERAS_2_2, KERAS_3) or (v1 and keras):
        return wish
    if start is None:
        return wish
    program, entry, _ = start
    find = functools.partial(_findings, program, entry, release)
    findings = find(FOR_A_CHANGE, stops=v1 is not False)
    case = _case(program, entry, findings, may_use_v1=v1 is None, may_use_2_2=not keras)

    if v1:
        if not case.is_standalone:
            return wish
        decision = in_graph_mode(case._replace(findings=find(ALL)), "the program imports keras")
        return wish if decision.option == V1 else decision
    # The signs that speak against a change are common, so they are sought only before one.
    decision = weigh(case)
    is_settled = decision.option == V1 and V1 in case.findings.certain
    if (decision.reason or keras) and not is_settled:
        decision = weigh(case._replace(findings=find(ALL)))
    if keras is None or decision.option == V1:
        return decision
    return Decision(decision.option or keras, doubt=decision.doubt)


def _case(
    program: Program, entry: str, findings: Findings, may_use_v1: bool, may_use_2_2: bool
) -> Case:
    keras = keras_use(program, entry, installed.follower(program, entry))
    case = Case(findings, keras, None, lambda: None, may_use_v1, may_use_2_2)
    if is_installed_file(entry):
        return case

    def ages() -> Iterator[Optional[keras_age.Age]]:
        yield keras_age.by_requirements(entry, is_standalone=False)
        yield keras_age.by_date(keras.own_files or [entry], is_standalone=False)

    case = case._replace(ages=ages)
    if not case.has_models:
        return case
    dated = functools.partial(keras_age.by_date, keras.own_files or [entry], case.is_standalone)
    return case._replace(
        pinned=keras_age.by_requirements(entry, case.is_standalone),
        dated=functools.lru_cache(maxsize=None)(dated),
    )


def _findings(
    program: Program, entry: str, release: Release, sought: Sought, stops: bool = False
) -> Findings:
    """If it `stops`, it does so at the first use that settles graph mode."""
    findings = Findings(release)
    for use, is_at_top in reachable_uses(program, entry, sought=sought):
        findings.add(use, is_at_top)
        if stops and V1 in findings.certain:
            break
    return findings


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


def start_of(command: Sequence[str]) -> Optional[Tuple[str, str]]:
    """The first file of the program, and the folder that Python puts on its path."""
    notebook = whole_notebook.of_this_kernel() if whole_notebook.KERNEL_MODULE in command else None
    if notebook:
        return os.path.abspath(notebook), os.path.dirname(os.path.abspath(notebook))
    for before, word in zip(["", *command], command):
        if before == "-m":
            finder = Finder([os.getcwd()], evidence.PORTED_PACKAGES)
            files = finder.locate(os.path.abspath("_"), f"{word}.__main__").files
            return (files[-1], os.getcwd()) if files else None
        if os.path.isfile(word) and (word.endswith(".py") or before == sys.executable):
            return os.path.abspath(word), os.path.dirname(os.path.realpath(word))
    return None


def reachable_uses(
    program: Program, entry: str, function: Optional[str] = None, sought: Sought = ALL
) -> Iterator[Tuple[Use, bool]]:
    """Each unguarded use that can run, and whether it runs as soon as its file is loaded."""
    return uses_in_files_with(Skimmer(program, sought).traits_of, program, entry, function)


def uses_in_files_with(
    traits_of: Callable[[str], Traits], program: Program, entry: str, function: Optional[str] = None
) -> Iterator[Tuple[Use, bool]]:
    """As `reachable_uses`, for a question that has its own way to tell which files matter."""
    follows = installed.follower(program, entry)
    relevance = Relevance(program, follows, traits_of, NEEDED)
    provided: Set[str] = set()
    for file, name in Reach(program, follows, relevance.matters).walk(entry, function):
        source = program.source(file)
        if name == TOP:
            provided |= source.provided()
        for use in program.uses(file, source.scopes[name]):
            if not (use.is_guarded or is_provided(_without_arguments(use.text), provided)):
                yield use, name in (TOP, MAIN)


def _without_arguments(use: str) -> str:
    return f"{use.partition('(')[0]}()" if use.endswith(")") else use
