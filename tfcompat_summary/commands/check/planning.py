"""Which files `--fix` edits, and what each of them gets.

- Each script, notebook and outermost package that needs the patch gets a call of `patch`, in which
  the user's own `v1=` or `keras=` stays. If a newer program imports the script, the call goes under
  a test of `__name__`. Tests get it in `conftest.py`.
- Changed calls are edited in those files and in tests. Other modules are left to the patch, unless
  the edits leave no sign of the program's age.
- `from baselines import logger` imports ours. If other code uses baselines too, the call gets
  `replace_logger=True` instead. A project's own copy of baselines keeps its logger.
- `%tensorflow_version` becomes a comment.
- A link that leads out of the folder is left alone, with a warning.
"""

import os
import re
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence, Set

from ...environment.optional import is_installed_file
from ...legacy.catalogue import NOT_V1, V1
from ...legacy.detect import divisions, era, evidence, needs, old_code, restored
from ...legacy.detect.files import package_of, shown
from ...legacy.detect.forecast import outlook, own_patch
from ...legacy.detect.forecast.entries import CONFTEST, PACKAGE_FILE, Project
from ...legacy.detect.forecast.lost_names import LOGGER
from ...legacy.detect.forecast.outlook import Outlook
from ...legacy.detect.notebooks import lines_of
from ...legacy.detect.source import MAIN
from ...legacy.detect.survey import survey
from ...legacy.engine.rows import NAME, is_within

_LOGGER_IMPORT = re.compile(
    r"[^\w#]*(from|import)\s+baselines"
    r"(\s+import\s+logger(\s+as\s+\w+)?\s*(#|$)|\.logger\s+(import|as)\b)",
    re.ASCII,
)


class Plan(NamedTuple):
    """What `--fix` does to one file, besides editing its changed calls."""

    is_old: bool = False
    arguments: Optional[Dict[str, str]] = None
    """Those that its call of `patch` lacks, as code. None if no call is lacking."""
    call_line: Optional[int] = None
    """Where it calls `patch` already."""
    only_as_script: bool = False
    """Whether a program of another era imports the file, which the call must then leave alone."""
    logger_lines: Sequence[int] = ()
    """The imports of baselines' logger that become imports of ours."""


class Planner:
    """Plans the edits for a script, a notebook or a folder."""

    def __init__(self, path: str) -> None:
        found = survey(path)
        self._program = found.program
        self._project = Project(found.program, found.files)
        self._top = os.path.abspath(path if os.path.isdir(path) else os.path.dirname(path))
        self.plans: Dict[str, Plan] = {}
        self.originals: Set[str] = set()
        """`patch` never downloads, so these have to be fetched for it."""
        self.warnings: List[str] = []

        files = self._project.files if os.path.isdir(path) else [os.path.abspath(path)]
        tests = {file: self._outlook(file) for file in files if self._project.has_tests(file)}
        starts = [entry.file for entry in self._project.entries_at(path) if entry.file not in tests]
        starts += [file for file in tests if MAIN in self._program.source(file).scopes]
        views = {file: tests.get(file) or self._outlook(file) for file in starts}
        for view in views.values():
            self._plan_start(view)
        self._plan_tests(list(tests.values()))
        for file, view in views.items():
            self._spare_importers(file, view, [*views.values(), *tests.values()])
        for view in [*views.values(), *tests.values()]:
            self._plan_modules(view)
        for file in self.plans:
            self._warn_of_division(file)

    def _outlook(self, file: str) -> Outlook:
        return outlook.of_program(self._project.entry(file).start)

    def _plan_start(self, view: Outlook) -> None:
        file = view.setting.start.entry
        if not self._plan_own_lines(view):
            return
        self._plan_call(file, [view])
        # `python -m` runs the packages around a module before that module's first line.
        first = next((x for x in _packages_around(file) if self._outlook(x).needs_patch), None)
        if first and os.path.basename(file) != PACKAGE_FILE:
            self._plan_own_lines(self._outlook(first))
            self._plan_call(first, [view])

    def _plan_modules(self, view: Outlook) -> None:
        """If the edits take away all signs of age, the patch will not mend the other modules."""
        entry = view.setting.start.entry
        if view.setting.options or not view.is_old(entry):
            return
        has_patch = view.counts_on_patch(view.setting.course.scopes)
        if not (has_patch and old_code.outlasts_edits(entry, self.plans)):
            for file in old_code.own_files(entry):
                self.plans[file] = self.plans.get(file, Plan())._replace(is_old=True)

    def _warn_of_division(self, file: str) -> None:
        """`run` warns of `/` where it meets `xrange`, and cannot once the edit has removed that."""
        sites = restored.sites_in(self._program, file, False) if os.path.exists(file) else []
        doubt = any(site.change.form == NAME for site in sites) and divisions.doubt_about(file)
        self.warnings += [f"{shown(file)}:{doubt}"] if doubt else []

    def _spare_importers(self, file: str, view: Outlook, others: Sequence[Outlook]) -> None:
        options = set(view.setting.options)
        importers = [
            other
            for other in others
            if file in other.setting.course.scopes and not options <= set(other.setting.options)
        ]
        if not self.plans[file].arguments:
            return
        if os.path.basename(file) != PACKAGE_FILE:
            self.plans[file] = self.plans[file]._replace(only_as_script=bool(importers))
        elif V1 in options:
            self.warnings += [_turns_off(file, other) for other in filter(_is_eager, importers)]

    def _plan_tests(self, views: Sequence[Outlook]) -> None:
        old = [view for view in views if self._plan_own_lines(view)]
        conftests = [x for x in self._project.files if os.path.basename(x) == CONFTEST]
        old += [view for view in map(self._outlook, conftests) if self._plan_own_lines(view)]
        if not old:
            return
        conftest = self._conftest_for([view.setting.start.entry for view in old])
        self._plan_call(conftest, old)
        if any(V1 in view.setting.options for view in old):
            self.warnings += [
                f"{_turns_off(conftest, view)}; run it with `pytest --noconftest`"
                for view in views
                if V1 not in view.setting.options and _is_eager(view)
            ]

    def _conftest_for(self, tests: List[str]) -> str:
        """The one that pytest loads first for all of them; or a new one, outside any package."""
        folders = [os.path.commonpath([os.path.dirname(file) for file in tests])]
        while folders[-1] != self._top:
            folders.append(os.path.dirname(folders[-1]))
        paths = [os.path.join(folder, CONFTEST) for folder in folders]
        existing = [path for path in paths if os.path.exists(path)]
        loose = [path for path in paths if package_of(path) == path]
        return existing[-1] if existing else loose[0] if loose else paths[-1]

    def _plan_own_lines(self, view: Outlook) -> bool:
        """Plan what no import hook does for this file. Return whether it needs the patch too."""
        file = view.setting.start.entry
        is_alone = _uses_only_the_logger(view)
        plan = self.plans.get(file, Plan())
        self.plans[file] = plan._replace(
            is_old=plan.is_old or view.is_old(file),
            logger_lines=list(_imports_of_baselines(view, file)) if is_alone else (),
        )
        if is_alone:
            return view.counts_on_patch(
                x for x in view.setting.course.scopes if not _is_in_baselines(x)
            )
        return _shares_the_logger(view) or view.counts_on_patch(view.setting.course.scopes)

    def _plan_call(self, file: str, views: Sequence[Outlook]) -> None:
        """One process has one set of options, so the oldest program decides them."""
        oldest = own_patch.oldest_of({option for view in views for option in view.setting.options})
        wanted = own_patch.arguments_for(oldest, any(map(_shares_the_logger, views)))
        call = own_patch.call_in(self._program, file)
        plan = self.plans.get(file, Plan())
        if not plan.arguments:
            self.plans[file] = plan._replace(
                is_old=plan.is_old or oldest is not None,
                arguments=(own_patch.lacking(wanted, call.arguments) or None) if call else wanted,
                call_line=call.line if call else None,
            )
        for view in views:
            self.originals |= needs.of_program(view.decision)


def _packages_around(file: str) -> Iterator[str]:
    """The `__init__.py` of each package around the file, from the outermost."""
    folder = os.path.dirname(file)
    own = os.path.join(folder, PACKAGE_FILE)
    if os.path.exists(own):
        yield from _packages_around(folder)
        yield own


def _is_eager(view: Outlook) -> bool:
    program, entry, _ = view.setting.start
    return any(evidence.option_for(x.text) == NOT_V1 for x, _ in era.reachable_uses(program, entry))


def _turns_off(file: str, view: Outlook) -> str:
    return f"{shown(view.setting.start.entry)} needs eager mode, which {shown(file)} turns off"


def _is_in_baselines(file: str) -> bool:
    return os.path.basename(package_of(file)) == "baselines"


def _imports_of_baselines(view: Outlook, file: str) -> Dict[int, List[str]]:
    """The imported paths by line. A project's own baselines may differ, so it is left out."""
    program = view.setting.start.program
    place = program.finder.top_level("baselines")
    found: Dict[int, List[str]] = {}
    if not _is_in_baselines(file) and (place is None or is_installed_file(place)):
        for scope in program.source(file).scopes.values():
            for each in scope.imports:
                if is_within(each.path, "baselines"):
                    found.setdefault(each.line, []).append(each.path)
    return found


def _uses_only_the_logger(view: Outlook) -> bool:
    """Whether the first file alone imports baselines, and only the logger."""
    program, entry, _ = view.setting.start
    others = (file for file in view.setting.course.scopes if file != entry)
    numbers = _imports_of_baselines(view, entry)
    lines = lines_of(program.skim(entry).text) if numbers else []
    is_plain = all(_LOGGER_IMPORT.match(lines[number - 1]) for number in numbers)
    return bool(numbers) and is_plain and not any(_imports_of_baselines(view, x) for x in others)


def _shares_the_logger(view: Outlook) -> bool:
    """Whether other files have to get the same logger, which only the patch can give them."""
    imports = (_imports_of_baselines(view, file) for file in view.setting.course.scopes)
    paths = (path for by_line in imports for paths in by_line.values() for path in paths)
    return any(is_within(path, LOGGER) for path in paths) and not _uses_only_the_logger(view)
