"""For `check`: each use of a removed name in source files, and what mends it."""

import os
from typing import Iterator, List, NamedTuple, Optional, Set, Tuple

from ...environment import cells, quirks
from ...environment.detect import detect
from ...environment.optional import distribution_of, is_installed_file
from ...system.shell import quoted
from .. import catalogue
from ..catalogue import KERAS_2, TF_2, V1
from ..engine.rows import BY_OPTION, NEVER, WRAP, Row
from ..originals import packages
from . import evidence, notebooks
from .files import files_below
from .program import Program, Use
from .reading import UNREADABLE, read
from .source import MAIN, Source, is_provided

RESTORED, NEEDS_PACKAGE, NEEDS_TF1 = "restored", "needs package", "needs TensorFlow 1.15"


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


class Unparsed(NamedTuple):
    file: str
    cell: Optional[int]
    line: Optional[int]
    error: str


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
    if not os.path.exists(path):
        raise FileNotFoundError(f"{path} does not exist")
    is_folder = os.path.isdir(path)
    paths = list(files_below(path, [".py", ".ipynb"])) if is_folder else [path]
    if not paths:
        raise FileNotFoundError(f"{path} holds no .py file and no notebook")
    program = evidence.new_program([os.path.abspath(path if is_folder else os.path.dirname(path))])
    report = Report(files=0, findings=[], unparsed=[], commands=[])
    scripts: List[str] = []
    needs: List[str] = []
    known = set(map(os.path.abspath, paths))
    for file in paths:
        name = os.path.normpath(file)
        pieces = list(_pieces(program, name, report.unparsed))
        if file == path or (is_folder and any(MAIN in source.scopes for _, source, _ in pieces)):
            scripts.append(name)
        provided = {use for _, source, _ in pieces for use in source.provided()}
        for cell, source, uses in pieces:
            for use in uses:
                row = None if is_provided(use.text, provided) else _row_for(use.text)
                if row is not None:
                    report.findings.append(_finding(name, cell, use, row))
                    needs += [] if use.is_guarded else _needs(row)
            if not is_folder:  # A script's own modules are a part of it.
                new = _own_imports(program, os.path.abspath(file), source) - known
                known |= new
                paths += sorted(map(os.path.relpath, new))
    report.commands.extend(_commands(report, scripts, needs))
    return report._replace(files=len(paths))


def _pieces(
    program: Program, path: str, unparsed: List[Unparsed]
) -> Iterator[Tuple[Optional[int], Source, List[Use]]]:
    """A file, or each cell of a notebook. What does not parse is added to `unparsed`."""
    file = os.path.abspath(path)
    try:
        if not path.endswith(".ipynb"):
            yield None, program.read(file), program.all_uses(file)
            return
        source = None
        for cell, text in notebooks.code_cells(path):
            try:
                source = read(text, path, program.vocabulary, after=source)
            except UNREADABLE as error:
                unparsed.append(_unparsed(path, cell, error))
                continue
            program.add(file, source)
            yield cell, source, program.all_uses(file)
    except UNREADABLE as error:
        unparsed.append(_unparsed(path, None, error))


def _unparsed(path: str, cell: Optional[int], error: Exception) -> Unparsed:
    return Unparsed(path, cell, getattr(error, "lineno", None), getattr(error, "msg", str(error)))


def _own_imports(program: Program, importer: str, source: Source) -> Set[str]:
    paths = {item.path for scope in source.scopes.values() for item in scope.imports}
    files = {file for path in paths for file in program.finder.locate(importer, path).files}
    return {file for file in files if not is_installed_file(file)}


def _row_for(use: str) -> Optional[Row]:
    """The catalogue's row for a use, or one that is made from its sign."""
    row = catalogue.index().covering(use) if "(" not in use else None
    if row is None:
        option = evidence.option_for(use)
        needs = ("tf_keras",) if option == KERAS_2 or "keras" in use else ()
        row = Row(use, when=BY_OPTION, option=option, needs=needs)
        return row if evidence.needs_option(use) else None
    version = detect().tf_version
    has_keras_2 = version is not None and not quirks.brings_keras_3(version.release)
    is_in_keras_2 = row.era == TF_2 and row.option == KERAS_2
    went_with_keras_2 = is_in_keras_2 or row.path == "tensorflow.estimator"
    if row.when == WRAP or (went_with_keras_2 and has_keras_2):
        return None
    return row._replace(needs=("tf_keras",)) if is_in_keras_2 else row


def _needs(row: Row) -> List[str]:
    needs_tensorflow = row.path.startswith(("tensorflow", "keras")) and not row.stand_in
    return [*row.needs, *["tensorflow"] * needs_tensorflow]


def _finding(file: str, cell: Optional[int], use: Use, row: Row) -> Finding:
    names = [distribution_of(name) for name in packages.relevant(row.needs)]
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


def _commands(report: Report, scripts: List[str], needs: List[str]) -> Iterator[str]:
    counted = [finding for finding in report.findings if not finding.guarded]
    if not counted:
        return
    script = quoted(scripts[0]) if len(scripts) == 1 else "SCRIPT"
    in_notebooks = all(finding.cell is not None for finding in counted)
    if any(finding.verdict == NEEDS_TF1 for finding in counted):
        program = f"--with notebook -m notebook {script}" if in_notebooks else script
        yield cells.run_command(program)
        return
    install = packages.install_command(needs)
    if install:
        yield install
    needs_v1 = any(finding.graph_mode for finding in counted)
    if in_notebooks:
        needs_v1 = needs_v1 or "tf_keras" in needs
        call = f"tfcompat_summary.patch({'v1=True' * needs_v1})"
        yield f"import tfcompat_summary; {call}  # in the notebook's first cell"
    else:
        yield f"tfcompat-summary run {'--v1 ' * needs_v1}{script}"
