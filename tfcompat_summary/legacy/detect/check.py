"""For `check`: whether a script or a project will run here, and what to type."""

import os
from typing import Dict, Iterable, Iterator, List, NamedTuple, Sequence, Tuple

from ...system.shell import quoted
from ..originals import packages, store
from . import needs, whole_notebook
from .files import shown
from .forecast import course, outlook
from .forecast.entries import FOR_TOOLS, Entry, Project
from .forecast.obstacle import FLAG, Obstacle, Setting
from .forecast.outlook import Outlook
from .restored import Call, Finding, calls_in, findings_among
from .survey import Survey, Unparsed, survey

SHOULD_RUN, WILL_FAIL = "should run", "will fail"

_RUN = "tfcompat-summary run"


class Script(NamedTuple):
    """A script or a notebook; or a package, by its `__init__.py`."""

    file: str
    verdict: str
    options: List[str]
    """Those of the patch that it runs with."""
    reason: str
    """What decided them."""
    needs_patch: bool
    command: str


class Report(NamedTuple):
    files: int
    findings: List[Finding]
    unparsed: List[Unparsed]
    commands: List[str]
    verdict: str
    scripts: List[Script]
    obstacles: List[Obstacle]
    calls: List[Call]

    @property
    def can_run_here(self) -> bool:
        return self.verdict == SHOULD_RUN


def check(path: str, is_complete: bool = True) -> Report:
    """Check a `.py` file, a notebook, or all of them below a folder.

    Without `is_complete`, only the changed calls that always fail are listed, which is faster.
    """
    found = survey(path)
    project = Project(found.program, found.files)
    outlooks = [(entry, outlook.of_program(entry.start)) for entry in project.entries_at(path)]
    obstacles = [each for _, view in outlooks for each in view.obstacles]
    if os.path.isdir(path):
        obstacles += _in_the_rest(project, [view for _, view in outlooks])
    findings = list(findings_among(found.sightings))
    has_old_names = any(not finding.guarded for finding in findings)
    return Report(
        files=len(found.files),
        findings=findings,
        unparsed=found.unparsed,
        commands=list(_commands(outlooks, has_old_names and os.path.isdir(path))),
        verdict=WILL_FAIL if any(view.blockers for _, view in outlooks) else SHOULD_RUN,
        scripts=[_script(entry, view) for entry, view in outlooks],
        obstacles=_each_once(obstacles),
        calls=list(_calls(found, [view for _, view in outlooks if is_complete])),
    )


def _calls(found: Survey, views: Sequence[Outlook]) -> Iterator[Call]:
    for path in found.files:
        file = os.path.abspath(path)
        is_old = any(view.is_old(file) for view in views if file in view.setting.course.scopes)
        yield from calls_in(found.program, path, is_old)


def _script(entry: Entry, view: Outlook) -> Script:
    return Script(
        file=shown(entry.file),
        verdict=WILL_FAIL if view.blockers else SHOULD_RUN,
        options=list(view.setting.options),
        reason=view.decision.reason,
        needs_patch=view.needs_patch,
        command=_command(_launcher(entry, view), [entry]),
    )


def _in_the_rest(project: Project, views: Sequence[Outlook]) -> Iterator[Obstacle]:
    options = tuple({option for view in views for option in view.setting.options})
    by_root: Dict[str, List[str]] = {}
    for file in project.files:
        if os.path.basename(file) not in FOR_TOOLS:
            by_root.setdefault(project.root_for_importing(file), []).append(file)
    for root, files in by_root.items():
        start = project.start(files[0], root)
        rest = course.of_the_rest(start.program, files, (view.setting.course for view in views))
        setting = Setting(start, rest, options)
        yield from (each for each in outlook.obstacles_in(setting) if each.remedy != FLAG)


def _each_once(obstacles: Iterable[Obstacle]) -> List[Obstacle]:
    """The certain ones first, and else in the order in which the program meets them."""
    by_place: Dict[object, Obstacle] = {}
    for each in sorted(obstacles, key=lambda each: not each.is_certain):
        placed = each._replace(file=shown(each.file))
        by_place.setdefault((each.file, each.cell, each.line, each.problem), placed)
    return list(by_place.values())


def _commands(outlooks: Sequence[Tuple[Entry, Outlook]], has_old_names: bool) -> Iterator[str]:
    here = [view for _, view in outlooks if not view.needs_old_environment]
    requirements = {each for view in here for each in view.to_install}
    bounded = {each.partition("<")[0] for each in requirements if "<" in each}
    if requirements:
        words = (f'"{each}"' if "<" in each else each for each in sorted(requirements - bounded))
        yield f"pip install {' '.join(words)}"
    has_keras_2 = any(view.setting.options for view in here)
    yield from filter(None, [packages.pip_command([packages.KERAS_2] * has_keras_2)])

    launchers: Dict[str, List[Entry]] = {}
    for entry, view in outlooks:
        if view.needs_patch or view.blockers:
            launchers.setdefault(_launcher(entry, view), []).append(entry)
            if view.patches_itself and needs.of_program(view.decision):
                yield f"{store.FETCH_COMMAND} {quoted(shown(entry.file))}"
    for launcher, entries in sorted(launchers.items(), key=lambda item: -len(item[1])):
        yield _command(launcher, entries)
    if has_old_names and not launchers:
        yield f"{_RUN} SCRIPT"


def _launcher(entry: Entry, view: Outlook) -> str:
    if view.needs_old_environment:
        return f"{_RUN} --tf auto"
    if view.patches_itself or not view.needs_patch:
        return "jupyter notebook" if whole_notebook.is_notebook(entry.file) else "python"
    return " ".join([_RUN, *view.flags])


def _command(launcher: str, entries: List[Entry]) -> str:
    entry = entries[0]
    if len(entries) > 1 or entry.is_package:
        return f"{launcher} SCRIPT"
    if entry.module is None:
        return f"{launcher} {quoted(shown(entry.file))}"
    root = entry.start.root
    is_here = os.path.samefile(root, os.curdir)
    return f"cd {quoted(shown(root))} && " * (not is_here) + f"{launcher} -m {entry.module}"
