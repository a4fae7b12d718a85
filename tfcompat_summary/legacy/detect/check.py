"""For `check`: each use of a removed name in source files, and what mends it."""

from typing import Iterator, List, NamedTuple, Optional

from ...environment import cells
from ...environment.optional import distribution_of
from ...system.shell import quoted
from .. import catalogue
from ..catalogue import KERAS_2, TF_2, V1
from ..engine.rows import BY_OPTION, NEVER, WRAP, Row
from ..originals import packages, store
from . import evidence, needs
from .program import Use
from .survey import Unparsed, survey

RESTORED, NEEDS_PACKAGE, NEEDS_TF1 = "restored", "needs package", "needs TensorFlow 1.15"
_TITLES = {packages.CONTRIB: "the original contrib", packages.KERAS_2_2: "Keras 2.2.4"}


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


class Report(NamedTuple):
    files: int
    findings: List[Finding]
    unparsed: List[Unparsed]
    commands: List[str]

    @property
    def can_run_here(self) -> bool:
        blocked = any(use.verdict == NEEDS_TF1 and not use.guarded for use in self.findings)
        return not (blocked or self.unparsed)


def check(path: str) -> Report:
    """Check a `.py` file, a notebook, or all of them below a folder."""
    found = survey(path)
    findings: List[Finding] = []
    needed: List[str] = []
    has_keras = any("keras" in use.text.split(".") for _, _, use in found.sightings)
    for file, cell, use in found.sightings:
        row = _row_for(use.text) if has_keras or evidence.tells_alone(use.text) else None
        if row is not None:
            findings.append(_finding(file, cell, use, row))
            needed += [] if use.is_guarded else _needs(row)
    commands = list(_commands(path, findings, found.scripts, needed))
    return Report(len(found.files), findings, found.unparsed, commands)


def _row_for(use: str) -> Optional[Row]:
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


def _needs(row: Row) -> List[str]:
    needs_tensorflow = row.path.startswith(("tensorflow", "keras")) and not row.stand_in
    return [*row.needs, *["tensorflow"] * needs_tensorflow]


def _finding(file: str, cell: Optional[int], use: Use, row: Row) -> Finding:
    names = [_TITLES.get(name) or distribution_of(name) for name in packages.relevant(row.needs)]
    verdict = NEEDS_TF1 if row.when == NEVER else NEEDS_PACKAGE if names else RESTORED
    return Finding(
        file=file,
        cell=cell,
        line=use.line,
        name=evidence.short_name(use.text),
        verdict=verdict,
        packages=names,
        graph_mode=row.option == V1,
        guarded=use.is_guarded,
    )


def _commands(
    path: str, findings: List[Finding], scripts: List[str], needed: List[str]
) -> Iterator[str]:
    counted = [finding for finding in findings if not finding.guarded]
    if not counted:
        return
    script = quoted(scripts[0]) if len(scripts) == 1 else "SCRIPT"
    in_notebooks = all(finding.cell is not None for finding in counted)
    if any(finding.verdict == NEEDS_TF1 for finding in counted):
        program = f"--with notebook -m notebook {script}" if in_notebooks else script
        yield cells.run_command(program)
        return
    install = packages.pip_command(needed)
    if install:
        yield install
    needs_v1 = any(finding.graph_mode for finding in counted)
    if not in_notebooks:  # `run` fetches what it needs.
        yield f"tfcompat-summary run {'--v1 ' * needs_v1}{script}"
        return
    if set(packages.missing(needed)) & set(packages.WITH_ORIGINAL):
        yield f"{store.FETCH_COMMAND} {quoted(path)}"
    option = "v1=True" if needs_v1 else 'keras="2"' if packages.KERAS_2 in needed else ""
    call = f"tfcompat_summary.patch({option})"
    yield f"import tfcompat_summary; {call}  # in the notebook's first cell"
