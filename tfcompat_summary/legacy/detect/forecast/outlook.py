"""How one program will fare under `run`, and what to type."""

import functools
import itertools
import re
from typing import Dict, Iterable, Iterator, List, NamedTuple, Optional, Set

from ...catalogue import KERAS_2, KERAS_2_2, V1
from ...catalogue.options import BY_KERAS_VERSION
from .. import era
from ..program import Start
from ..survey import notebook_at, unparsed_in
from ..verdict import Decision
from . import course, lost_names, unmended
from .obstacle import EDIT, FLAG, INSTALL, OLD_ENVIRONMENT, Obstacle, Setting

_PATCH = "tfcompat_summary.patch"
_OPTION_OF_FLAG = {"--v1": V1, "--keras 2": KERAS_2}
_PYTHON_2 = re.compile(r"Missing parentheses|\bprint\s+[^\s(]|\bexcept\s+[\w.]+\s*,|use of tabs")


class Outlook(NamedTuple):
    setting: Setting
    decision: Decision
    flags: List[str]
    """What `run` has to be told, beside what it decides."""
    obstacles: List[Obstacle]

    @property
    def blockers(self) -> List[Obstacle]:
        """`check` needs no TensorFlow, so its lack is no fault of the program's."""
        certain = (each for each in self.obstacles if each.is_certain)
        return [each for each in certain if each.argument != lost_names.TENSORFLOW]

    @property
    def needs_old_environment(self) -> bool:
        return any(each.remedy == OLD_ENVIRONMENT for each in self.blockers)

    @property
    def needs_patch(self) -> bool:
        setting, top_level = self.setting, self.setting.start.program.finder.top_level
        paths = (
            each.path for file in setting.course.scopes for each in setting.course.references(file)
        )
        lacking = (path for path in paths if lost_names.has_stand_in(path))
        return bool(
            setting.options
            or self.flags
            or any(unmended.old_uses(setting))
            or any(top_level(path.partition(".")[0]) is None for path in lacking)
        )

    @property
    def patch_arguments(self) -> Dict[str, str]:
        """The keywords with which `patch` does what `run` would, and their values as code."""
        options = self.setting.options
        kerases = [name for name, option in BY_KERAS_VERSION.items() if option in options]
        arguments = {"v1": "True"} if V1 in options and KERAS_2_2 not in options else {}
        if kerases and not arguments:
            arguments["keras"] = f'"{max(kerases, key=len)}"'
        if lost_names.REPLACE_LOGGER in self.flags:
            arguments["replace_logger"] = "True"
        return arguments

    @property
    def given_arguments(self) -> Optional[Set[str]]:
        """The keywords with which the first file calls `patch`; None if it does not."""
        program, entry, _ = self.setting.start
        calls = [each for each in program.source(entry).references() if each.path == _PATCH]
        return {mark.rstrip("=") for each in calls for mark in each.marks} if calls else None

    @property
    def patches_itself(self) -> bool:
        given = self.given_arguments
        return given is not None and given.issuperset(self.patch_arguments)

    @property
    def to_install(self) -> Set[str]:
        return {o.argument for o in self.obstacles if o.remedy == INSTALL and o.is_certain}


def of_program(start: Start) -> Outlook:
    decision = era.foresee(start)
    setting = Setting(start, course.of_program(start), decision.options)
    obstacles = obstacles_in(setting)
    flags = sorted({o.argument for o in obstacles if o.remedy == FLAG and o.is_certain})
    options = [_OPTION_OF_FLAG[flag] for flag in flags if flag in _OPTION_OF_FLAG]
    if options:
        setting = setting._replace(options=(*setting.options, *options))
        obstacles = obstacles_in(setting)
    return Outlook(setting, decision, flags, [o for o in obstacles if o.argument not in flags])


def obstacles_in(setting: Setting) -> List[Obstacle]:
    found = itertools.chain(lost_names.find(setting), unmended.find(setting))
    return [*_unparsed(setting), *_placed(found, setting)]


def _placed(obstacles: Iterable[Obstacle], setting: Setting) -> Iterator[Obstacle]:
    """Give each its certainty and, in a notebook, its cell."""
    read_notebook = functools.lru_cache(maxsize=None)(notebook_at)
    for each in obstacles:
        is_certain = each.is_certain and setting.course.is_sure(each.file, each.line)
        notebook = read_notebook(setting.start.program, each.file)
        cell, line = notebook.place(each.line) if notebook else (None, each.line)
        yield each._replace(is_certain=is_certain, cell=cell, line=line)


def _unparsed(setting: Setting) -> Iterator[Obstacle]:
    program = setting.start.program
    for file in setting.course.scopes:
        for _, cell, line, error in unparsed_in(program, file):
            code = getattr(program.errors.get(file), "text", None) or ""
            is_for_3_6 = re.search(r"\basync\b", code)  # It became a keyword in 3.7.
            advice = "; it is Python 2, which 2to3 converts" * bool(_PYTHON_2.search(code + error))
            yield Obstacle(
                file,
                line or 0,
                f"does not parse: {error.partition('. Did you mean')[0]}{advice}",
                OLD_ENVIRONMENT if is_for_3_6 else EDIT,
                is_certain=setting.course.is_loaded(file),
                cell=cell,
            )
