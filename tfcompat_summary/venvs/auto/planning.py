"""Reads a program, and plans its environment."""

import datetime
import os
import re
from pathlib import Path
from typing import Dict, List, Optional, Sequence, Tuple

from ...environment.cells import CELLS, LAST_DAY_OF_TF_1, Cell, select
from ...environment.detect import is_tensorflow
from ...legacy.catalogue import KERAS_2_2
from ...legacy.detect import era, evidence, imports, requirements
from ...legacy.detect.files import is_repository, shown
from ...legacy.detect.git_dates import LastChange
from ...legacy.detect.imports import Import
from ...legacy.detect.program import Start
from .. import companions, fitting, platforms, project
from ..wishes import Weight, Wish, name_in
from . import dating, packages, releases
from .plans import Plan, Request
from .releases import Limit

_DAY_OF_KERAS_2 = "2017-03-14"
_PRINT_STATEMENT = r"(?m)^\s*print +[^\s(=]"
_STATE_OF_GIT = (".git/HEAD", ".git/logs/HEAD", ".git/shallow")


def make_plan(request: Request) -> Plan:
    place = era.start_of(request.command)
    if place is None:
        raise ValueError(
            "--tf auto finds no script or module to read; give a version, as --tf 1.15"
        )
    entry, root = place
    on_path = [os.path.abspath(p) for p in os.environ.get("PYTHONPATH", "").split(os.pathsep) if p]
    roots = [root, *(folder for folder in on_path if not _holds_installed_packages(folder))]
    folders = _folders_of_project(entry)
    found = imports.of_program(entry, roots, list(map(str, folders)))
    homes = {os.path.dirname(file) for file in found.files}
    start = Start(evidence.new_program([*roots, *found.folders, *sorted(homes)]), entry, root)
    text = "\n".join(start.program.skim(file).text for file in found.files)
    declared = packages.Declared(entry, folders)
    imported, missing = _providers(found.outside, declared, request.given, text)

    change = dating.last_change(found.files)
    if request.as_of:
        change = LastChange(datetime.date(*map(int, request.as_of.split("-"))), is_exact=True)
    python_2 = _python_2_notes(start, found.files)
    names = releases.Names(start, text, change, request.option)
    cell, days, notes = _choose(request, change, names, declared, imported)

    wishes = packages.wishes_for(imported, declared, text)
    wishes += _keras_limits(names.option, str(change.day), text)
    given = set(map(name_in, request.given)) - {""}
    installed = [w for w in wishes if not (w.is_limit or is_tensorflow(w.name))]
    installed = [w for w in installed if not fitting.reason_to_leave_out(w)]
    listed = [w.line for w in installed if w.weight > Weight.GUESS and w.name not in given]
    notes += [f"with it come {', '.join(listed)}"] if listed else []
    repositories = set(filter(None, map(dating.repository_of, found.files[:1] + found.files[-1:])))
    sources = [*found.files, *homes, *folders, *declared.files]
    sources += [top / name for top in repositories for name in _STATE_OF_GIT]
    return Plan(
        release=cell.release,
        days=days,
        wishes=[wish for wish in wishes if wish.name not in given],
        folders=[each for each in found.folders if _is_installable(Path(each))],
        notes=[*notes, *map(_advice_on, missing), *python_2],
        sources=sorted(set(map(str, sources))),
    )


def _folders_of_project(entry: str) -> List[Path]:
    """A script from elsewhere may start the project in which the user stands."""
    folders = requirements.folders_of_project(entry)
    is_stray = dating.repository_of(entry) is None and Path.cwd() not in folders
    here = requirements.folders_of_project(os.path.abspath("_"))
    return [*folders, *here] if is_stray and is_repository(str(here[-1])) else folders


def _holds_installed_packages(folder: str) -> bool:
    return any(Path(folder).glob("*.dist-info"))


def _is_installable(folder: Path) -> bool:
    return project.is_project(folder.parent if folder.name == "src" else folder)


def _providers(
    outside: List[Import], declared: packages.Declared, given: Sequence[str], text: str
) -> Tuple[Dict[str, Import], List[Import]]:
    """Return the imports by the package to install, and those that will lack one."""
    asked = {*map(name_in, given), *declared.required, *(w.name for w in declared.other_lines)}
    names = sorted({*asked, *declared.by_name})
    imported, missing = {}, []
    for module in outside:
        package = packages.provider_of(module, names, text)
        if package and (package in asked or packages.is_worth_installing(module, package)):
            imported[package] = module
        elif not module.is_guarded and module.name != "tfcompat_summary":
            missing.append(module)
    return imported, missing


def _choose(
    request: Request,
    change: LastChange,
    names: releases.Names,
    declared: packages.Declared,
    imported: Dict[str, Import],
) -> Tuple[Cell, List[str], List[str]]:
    """Return the cell, the days as of which to resolve, and the notes that say why."""
    day, platform = str(change.day), platforms.current()
    given = [line for line in request.given if is_tensorflow(name_in(line))]
    typed = [Limit(fitting.cells_for(line), f"you ask for {line}") for line in given]
    pinned = list(map(releases.asked_for, declared.of_tensorflow()[:1]))
    of_companions = [
        releases.asked_for(declared.by_name[name][0])
        for name in companions.fitting(CELLS[0])
        if name in imported and name in declared.by_name
    ]
    of_libraries = [
        Limit(select(versions), f"{name} works only on TensorFlow {versions}")
        for name, versions in companions.WORKS_ONLY_ON.items()
        if name in imported
    ]
    offered = Limit(list(filter(platform.offers, CELLS)), f"{platform.title} has no other")
    # Bots raise the pin of TensorFlow, and leave that of Keras as it was.
    limits = [*typed, *names.needs(), *of_libraries, *of_companions, *pinned, *names.leanings()]
    cell, moving, broken = releases.choose([*limits, offered], day)

    when = f"its code was last changed {'on' if change.is_exact else 'by'} {day}"
    reasons = [limit.reason for limit in limits if limit in moving or _settles(limit, cell)]
    if not any(_settles(limit, cell) for limit in limits):
        reasons.insert(0, f"you ask for {day}" if request.as_of else when)
    reasons += [offered.reason] * (offered in moving)
    days = [request.as_of] if request.as_of else _days_of(cell, day)
    as_of = f"; packages as of {days[0]} (--as-of chooses)" if days else ""
    notes = [f"TensorFlow {cell.tensorflow}, because {' and '.join(_unique(reasons))}{as_of}"]
    for limit in (each for each in pinned if each in broken):
        against = (each.reason for each in limits if not any(c in limit.cells for c in each.cells))
        why = next(against, "") if limit.cells else "there is no such cell"
        notes.append(f"{limit.reason}, but {why or 'that does not fit the rest'}")
    return cell, days, notes


def _settles(limit: Limit, cell: Cell) -> bool:
    return limit.cells == [cell]


def _unique(reasons: List[str]) -> List[str]:
    return sorted(set(reasons), key=reasons.index)


def _days_of(cell: Cell, day: str) -> List[str]:
    """Keep the day within the cell's time, since a late commit seldom means later packages."""
    if cell.last_day is None:
        return []
    # A pinned TensorFlow 2 stays in use for a year or so after the next has come out.
    a_year_on = f"{int(cell.last_day[:4]) + 1}{cell.last_day[4:]}"
    end = LAST_DAY_OF_TF_1 if cell.release.startswith("1.") else a_year_on
    if day >= CELLS[-1].first_day:  # Else each day's edits would give a new environment.
        return [min(end, CELLS[-1].first_day)]
    within = min(max(day, cell.first_day), end)
    return [within, day] if day > within else [within]


def _keras_limits(option: Optional[str], day: str, text: str) -> List[Wish]:
    if option != KERAS_2_2:
        return []
    lines = ["keras<2" if day < _DAY_OF_KERAS_2 else "keras<2.2.5"]
    if re.search(r"\b(imdb|reuters)\.load_data\(", text):
        lines.append("numpy<1.16.3")  # Later ones refuse the pickles in these two data sets.
    return [Wish(line, Weight.GUESS, is_limit=True) for line in lines]


def _advice_on(module: Import) -> str:
    start = f"{shown(module.file)}:{module.line} imports {module.name}"
    if module.package:
        return f"{start}; if the program gets there, add --with {module.package}"
    return (
        f"{start}, whose package we do not know. If it is missing, add --with and that package's "
        f"name, which may be --with {module.name}"
    )


def _python_2_notes(start: Start, files: List[str]) -> List[str]:
    """A file that has a print statement must be parsed, as that may stand in a string."""
    for file in files:
        try:
            if re.search(_PRINT_STATEMENT, start.program.skim(file).text):
                start.program.read(file)
        except SyntaxError:
            return [f"{shown(file)} is Python 2, which no cell has; `2to3 -w` converts it"]
    return []
