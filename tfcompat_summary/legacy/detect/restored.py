"""For `check`: each use of a removed name and where the name comes from now, and changed calls."""

import functools
import os
import re
from typing import Iterator, List, NamedTuple, Optional

from ...environment.optional import distribution_of
from .. import catalogue
from ..catalogue import KERAS_2, TF_2, V1
from ..engine.rows import BY_OPTION, NEVER, WRAP, Row
from ..originals import packages
from . import changed_calls, changes, evidence, needs
from .program import Program
from .survey import Sighting, notebook_at

RESTORED, NEEDS_PACKAGE, NEEDS_TF1 = "restored", "needs package", "needs TensorFlow 1.15"
_TITLES = {packages.CONTRIB: "the original contrib", packages.KERAS_2_2: "Keras 2.2.4"}

_DOCSTRING = re.compile(r'(?m)(?<=:\n)[ \t]+"""[^"]*"""$')
_SUM_OF_A_LOOP = re.compile(r"sum\(.*(\n.*){0,3}\bfor\b")


class Finding(NamedTuple):
    file: str
    cell: Optional[int]
    """In a notebook, its number from 1. `line` then counts within the cell."""
    line: int
    name: str
    verdict: str
    packages: List[str]
    graph_mode: bool
    guarded: bool
    """Whether it stands behind a version test, and so does not count."""


class Call(NamedTuple):
    file: str
    cell: Optional[int]
    line: int
    name: str
    was: str
    """What it did in its day, and does again under the patch."""
    effect: str
    """What it does without the patch."""


def calls_in(program: Program, path: str, is_old: bool) -> Iterator[Call]:
    file = os.path.abspath(path)
    notebook = notebook_at(program, file)
    for site in sites_in(program, file, is_old):
        cell, line = notebook.place(site.line) if notebook else (None, site.line)
        yield Call(
            os.path.normpath(path), cell, line, site.name, site.change.what, site.change.effect
        )


def sites_in(program: Program, file: str, is_old: bool) -> List[changed_calls.Site]:
    program.source(file)
    return [] if file in program.errors else _sites(program.text(file), is_old)


@functools.lru_cache(maxsize=None)
def _sites(text: str, is_old: bool) -> List[changed_calls.Site]:
    code = _DOCSTRING.sub("", text)
    words = changes.words_of(code.encode())
    if not _SUM_OF_A_LOOP.search(code):
        words.discard("for")  # Most files have a loop and a sum, but not one within the other.
    may_have_any = any(changes.may_be_among(row, words) for row in changes.in_force(is_old))
    return changed_calls.find(text, is_old) if may_have_any else []


def findings_among(sightings: List[Sighting]) -> Iterator[Finding]:
    has_keras = any("keras" in use.text.split(".") for _, _, use in sightings)
    for file, cell, use in sightings:
        row = row_for(use.text) if has_keras or evidence.tells_alone(use.text) else None
        if row is None:
            continue
        needed = packages.relevant(row.needs) if row.needs else []
        names = [_TITLES.get(name) or distribution_of(name) for name in needed]
        yield Finding(
            file=file,
            cell=cell,
            line=use.line,
            name=evidence.short_name(use.text),
            verdict=NEEDS_TF1 if row.when == NEVER else NEEDS_PACKAGE if names else RESTORED,
            packages=names,
            graph_mode=row.option == V1,
            guarded=use.is_guarded,
        )


def row_for(use: str) -> Optional[Row]:
    """The catalogue's row for a use, or one that is made from its sign, with all that it needs."""
    row = catalogue.index().covering(use) if "(" not in use else None
    required = tuple(needs.of_use(use))
    if row is None:
        option = evidence.option_for(use)
        required += (packages.KERAS_2,) * (option == KERAS_2 or "keras" in use)
        row = Row(use, when=BY_OPTION, option=option, needs=required)
        return row if evidence.needs_option(use) else None
    went_with_keras_2 = row.era == TF_2 and row.option == KERAS_2
    is_recent_loss = went_with_keras_2 or (row.era == TF_2 and row.when == NEVER)
    if row.when == WRAP or (is_recent_loss and not packages.relevant([packages.KERAS_2])):
        return None
    return row._replace(needs=required + (packages.KERAS_2,) * went_with_keras_2)
