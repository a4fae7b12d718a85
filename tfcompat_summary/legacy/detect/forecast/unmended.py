"""Old names and calls that the patch knows of, but does not mend as the program would run."""

import functools
import re
from typing import Iterator, List, Optional

from ....environment import quirks
from ....environment.detect import tf_release
from ....environment.optional import distribution_of
from ....environment.releases import release_of
from ... import catalogue
from ...catalogue import KERAS_2, V1
from ...catalogue.unmended import BREAKS, OLDER_GYM, Break
from ...engine.rows import BY_OPTION, NEVER, is_within
from ...originals import packages
from .. import evidence, gym_age, notebooks
from ..program import Use
from ..restored import row_for
from ..source import is_provided
from .obstacle import EDIT, FLAG, INSTALL, OLD_ENVIRONMENT, Obstacle, Setting

_GRAPH_CLASSES = ("tensorflow.Graph", "tensorflow.compat.v1.Graph")


def find(setting: Setting) -> Iterator[Obstacle]:
    yield from _names(setting)
    for row in BREAKS:
        obstacles = list(_lines_with(row, setting))
        if obstacles and _uses_its_library(row, setting) and _holds_here(row):
            is_mended = row.requirement == OLDER_GYM and _gets_old_gym(setting)
            yield from () if is_mended else obstacles


def old_uses(setting: Setting) -> Iterator[Use]:
    """The uses of old names that may run."""
    return (use for use in _open_uses(setting) if row_for(use.text))


def _open_uses(setting: Setting) -> Iterator[Use]:
    program, course = setting.start.program, setting.course
    for file in list(course.scopes):
        provided = program.source(file).provided()
        for use in program.all_uses(file):
            is_open = not (use.is_guarded or is_provided(use.text, provided))
            if is_open and evidence.names_a_library(use.text) and course.may_run(file, use.line):
                yield use


def _names(setting: Setting) -> Iterator[Obstacle]:
    if quirks.is_tf1_release(tf_release()):
        return
    program = setting.start.program
    has_graphs = V1 in setting.options or any(
        use.text in _GRAPH_CLASSES
        for file in setting.course.scopes
        for use in program.all_uses(file)
    )
    for use in _open_uses(setting):
        obstacle = _of_name(use, has_graphs, setting)
        if obstacle and row_for(use.text):
            row = catalogue.index().by_path.get(use.text)
            if row and row.when == NEVER and row.sources:
                yield from _mentions(use.text.rpartition(".")[2], obstacle, setting)
            else:
                yield obstacle._replace(is_certain=not use.is_conditional)


def _mentions(word: str, obstacle: Obstacle, setting: Setting) -> Iterator[Obstacle]:
    """For a name that can be imported, derived from and tested against. Only a call fails."""
    for file in list(setting.course.scopes):
        source = setting.start.program.source(file)
        for reference in setting.course.references(file):
            if reference.path.endswith(f".{word}") and reference.line not in source.import_lines:
                is_called = reference.path in source.scopes[source.scope_at(reference.line)].calls
                yield obstacle._replace(file=file, line=reference.line, is_certain=is_called)


def _of_name(use: Use, has_graphs: bool, setting: Setting) -> Optional[Obstacle]:
    row = catalogue.index().covering(use.text) if "(" not in use.text else None
    if row is None:
        return None
    file, line, name = use.file, use.line, evidence.short_name(use.text)
    if row.when == NEVER:
        name = evidence.short_name(row.path)
        return Obstacle(file, line, f"{name} is gone, and cannot be restored", OLD_ENVIRONMENT)
    if row.option == V1 and not has_graphs:
        return Obstacle(file, line, f"{name} needs graph mode", FLAG, "--v1")
    has_keras_2 = V1 in setting.options or KERAS_2 in setting.options
    lacks_keras_2 = row.option == KERAS_2 and row.when == BY_OPTION and not has_keras_2
    if lacks_keras_2 and packages.relevant([packages.KERAS_2]):
        return Obstacle(file, line, f"{name} needs Keras 2", FLAG, "--keras 2")
    for package in row.needs:
        is_there = setting.start.program.finder.top_level(package)
        if not (is_there or package in packages.WITH_ORIGINAL):  # `run` fetches the originals.
            wanted = distribution_of(package)
            return Obstacle(file, line, f"{wanted} is not installed", INSTALL, wanted)
    return None


def _uses_its_library(row: Break, setting: Setting) -> bool:
    course = setting.course
    paths = (each.path for file in course.scopes for each in course.references(file))
    return any(is_within(path, row.user_of) for path in paths)


def _gets_old_gym(setting: Setting) -> bool:
    has_old_option = V1 in setting.options or KERAS_2 in setting.options
    return gym_age.gets_old_environments(setting.start.entry, has_old_option)


def _holds_here(row: Break) -> bool:
    """A library that is not installed yet will be its newest release."""
    library = row.distribution or row.user_of.partition(".")[0]
    release = tf_release() if library == "tensorflow" else release_of(library)
    return not release or release >= row.since


def _lines_with(row: Break, setting: Setting) -> Iterator[Obstacle]:
    remedy = INSTALL if row.requirement else OLD_ENVIRONMENT if row.since else EDIT
    for file in list(setting.course.scopes):
        source = setting.start.program.source(file)
        if not source.lookups.get(row.word):
            continue
        for line in _matching_lines(row, setting.start.program.skim(file).text):
            # The word shows that the match is code, and not a comment or a docstring.
            if source.spells(row.word, line) and setting.course.may_run(file, line):
                yield Obstacle(file, line, row.problem, remedy, row.requirement)


@functools.lru_cache(maxsize=None)
def _matching_lines(row: Break, text: str) -> List[int]:
    lines = enumerate(notebooks.lines_of(text), start=1) if re.search(row.pattern, text) else ()
    return [number for number, code in lines if re.search(row.pattern, code.split("#")[0])]
