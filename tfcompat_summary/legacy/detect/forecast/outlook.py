"""How one program will fare under `run`, and what to type."""

import itertools
import re
from typing import Iterable, Iterator, List, NamedTuple, Set

from ...catalogue import KERAS_2, V1
from .. import era, old_code, restored
from ..files import shown
from ..program import Start
from ..survey import notebook_at, unparsed_in
from ..verdict import Decision
from . import course, lost_names, own_patch, unmended
from .obstacle import EDIT, FLAG, INSTALL, OLD_ENVIRONMENT, Obstacle, Setting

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
        """The certain obstacles, except a missing TensorFlow, which is not the program's fault."""
        certain = (each for each in self.obstacles if each.is_certain)
        return [each for each in certain if each.argument != lost_names.TENSORFLOW]

    @property
    def needs_old_environment(self) -> bool:
        return any(each.remedy == OLD_ENVIRONMENT for each in self.blockers)

    @property
    def needs_patch(self) -> bool:
        files = self.setting.course.scopes
        return bool(self.flags) or self.counts_on_patch(files) or self._fails_in_first_file

    def counts_on_patch(self, files: Iterable[str]) -> bool:
        """Whether these files need it, even after the first file's changed calls are edited."""
        (program, entry, _), course, options = self.setting
        if options:
            return True
        files = set(files)
        paths = (each.path for file in files for each in course.references(file))
        served = {path.partition(".")[0] for path in paths if lost_names.has_stand_in(path)}
        if lost_names.TENSORFLOW in self.to_install:
            served -= {lost_names.TENSORFLOW, "keras"}
        return bool(
            any(use.file in files for use in unmended.old_uses(self.setting))
            or any(program.finder.top_level(name) is None for name in served)
            or any(map(self._has_failing_call, files - {entry}))
        )

    def is_old(self, file: str) -> bool:
        return old_code.is_old_file(file, self.setting.start.entry, bool(self.setting.options))

    @property
    def patches_itself(self) -> bool:
        """Whether plain `python` does what `run` would."""
        program, entry, _ = self.setting.start
        call = own_patch.call_in(program, entry)
        if call is None or self._fails_in_first_file:
            return False
        if own_patch.chooses_an_era(call.arguments) and _OPTION_OF_FLAG.keys() & self.flags:
            return False  # The era that it has chosen will not do.
        option = own_patch.oldest_of(self.setting.options)
        wanted = own_patch.arguments_for(option, lost_names.REPLACE_LOGGER in self.flags)
        return not own_patch.lacking(wanted, call.arguments)

    @property
    def _fails_in_first_file(self) -> bool:
        return self._has_failing_call(self.setting.start.entry)

    def _has_failing_call(self, file: str) -> bool:
        sites = restored.sites_in(self.setting.start.program, file, is_old=False)
        return any(self.setting.course.may_run(file, site.line) for site in sites)

    @property
    def to_install(self) -> Set[str]:
        return {o.argument for o in self.obstacles if o.remedy == INSTALL and o.is_certain}


def of_program(start: Start) -> Outlook:
    decision = era.foresee(start)
    call = own_patch.call_in(start.program, start.entry)
    if call and own_patch.chooses_an_era(call.arguments):
        reason = f"{shown(start.entry)} asks for that"
        decision = Decision(own_patch.option_of(call.arguments), reason, start=start)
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
    for each in obstacles:
        is_certain = each.is_certain and setting.course.is_sure(each.file, each.line)
        notebook = notebook_at(setting.start.program, each.file)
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
