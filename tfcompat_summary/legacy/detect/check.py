"""For `check`: each use of a removed name in source files, and what mends it."""

import os
from typing import Iterator, List, NamedTuple, Optional, Tuple

from ...environment import cells, quirks
from ...environment.detect import detect
from ...environment.optional import distribution_of, is_installed_file
from ...system.shell import quoted
from .. import catalogue, evidence, packages
from ..catalogue import KERAS_2, V1
from ..engine.rows import BY_OPTION, NEVER, WRAP, Row
from . import notebooks
from .files import UNREADABLE, SourceFiles, files_below, parse
from .uses import MAIN, Scan, Use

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
    files = evidence.source_files([os.path.abspath(path if is_folder else os.path.dirname(path))])
    report = Report(0, [], [], [])
    scripts: List[str] = []
    needs: List[str] = []
    for file in paths:
        scan, cells = _read(files, os.path.normpath(file), report.unparsed)
        if file == path or (is_folder and any(MAIN in scope for scope in scan.mentions)):
            scripts.append(os.path.normpath(file))
        for cell, use in cells:
            row = None if use.text in scan.provided else _row_for(use.text)
            if row is not None:
                report.findings.append(_finding(os.path.normpath(file), cell, use, row))
                needs += [] if use.context.is_guarded else _needs(row)
        if not is_folder:  # A script's own modules are a part of it.
            paths += _own_imports(files, file, scan, paths)
    report.commands.extend(_commands(report, scripts, needs))
    return report._replace(files=len(paths))


def _read(
    files: SourceFiles, path: str, unparsed: List[Unparsed]
) -> Tuple[Scan, List[Tuple[Optional[int], Use]]]:
    """The file's scan, and its uses by cell. What does not parse is added to `unparsed`."""
    scan = files.new_scan(os.path.abspath(path))
    uses: List[Tuple[Optional[int], Use]] = []
    try:
        if not path.endswith(".ipynb"):
            scan = files.scan(os.path.abspath(path))
            return scan, [(None, use) for use in scan.uses]
        for cell, source in notebooks.code_cells(path):
            try:
                scan.visit(parse(source, path))
            except UNREADABLE as error:
                unparsed.append(_unparsed(path, cell, error))
            uses += [(cell, use) for use in scan.uses[len(uses) :]]
    except UNREADABLE as error:
        unparsed.append(_unparsed(path, None, error))
    return scan, uses


def _unparsed(path: str, cell: Optional[int], error: Exception) -> Unparsed:
    return Unparsed(path, cell, getattr(error, "lineno", None), getattr(error, "msg", str(error)))


def _own_imports(files: SourceFiles, importer: str, scan: Scan, known: List[str]) -> List[str]:
    importer, seen = os.path.abspath(importer), set(map(os.path.abspath, known))
    imported = {path for item in scan.imports for path in files.imported_by(importer, item.module)}
    return sorted(os.path.relpath(path) for path in imported - seen if not is_installed_file(path))


def _row_for(use: str) -> Optional[Row]:
    """The catalogue's row for a use, or one that is made from its sign."""
    row = catalogue.index().covering(use) if "(" not in use else None
    if row is None:
        option = evidence.option_for(use)
        needs = ("tf_keras",) if option == KERAS_2 or "keras" in use else ()
        return Row(use, (), None, BY_OPTION, option, needs) if option in (V1, KERAS_2) else None
    version = detect().tf_version
    has_estimator = version is not None and not quirks.brings_keras_3(version.release)
    still_exists = row.when == WRAP or (row.path == "tensorflow.estimator" and has_estimator)
    return None if still_exists else row


def _needs(row: Row) -> List[str]:
    needs_tensorflow = row.path.startswith(("tensorflow", "keras")) and not row.stand_in
    return [*row.needs, *["tensorflow"] * needs_tensorflow]


def _finding(file: str, cell: Optional[int], use: Use, row: Row) -> Finding:
    names = [distribution_of(name) for name in packages.relevant(row.needs)]
    verdict = NEEDS_TF1 if row.when == NEVER else NEEDS_PACKAGE if names else RESTORED
    name, guarded = evidence.short_name(use.text), use.context.is_guarded
    return Finding(file, cell, use.line, name, verdict, names, row.option == V1, guarded)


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
