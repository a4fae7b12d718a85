"""Every use in a script, a notebook or a folder, whether or not it can run."""

import os
from typing import Iterator, List, NamedTuple, Optional, Set

from ...environment.optional import is_installed_file
from . import evidence, notebooks, whole_notebook
from .files import files_below
from .program import Program, Use
from .source import is_provided


class Sighting(NamedTuple):
    file: str
    cell: Optional[int]
    use: Use


class Unparsed(NamedTuple):
    file: str
    cell: Optional[int]
    line: Optional[int]
    error: str


class Survey(NamedTuple):
    program: Program
    files: List[str]
    sightings: List[Sighting]
    """Without the uses that their own file makes work."""
    unparsed: List[Unparsed]


def survey(path: str) -> Survey:
    """Read a `.py` file with its own modules, a notebook, or all of them below a folder."""
    if not os.path.exists(path):
        raise FileNotFoundError(f"{path} does not exist")
    is_folder = os.path.isdir(path)
    paths = list(files_below(path, [".py", notebooks.ENDING])) if is_folder else [path]
    if not paths:
        raise FileNotFoundError(f"{path} holds no .py file and no notebook")
    program = evidence.new_program([os.path.abspath(path if is_folder else os.path.dirname(path))])
    found = Survey(program, files=paths, sightings=[], unparsed=[])
    known = set(map(os.path.abspath, paths))
    for file in paths:
        name, absolute = os.path.normpath(file), os.path.abspath(file)
        provided = program.source(absolute).provided()
        found.unparsed.extend(unparsed_in(program, name))
        notebook = notebook_at(program, absolute)
        for use in program.all_uses(absolute):
            cell, line = notebook.place(use.line) if notebook else (None, use.line)
            if not is_provided(use.text, provided):
                found.sightings.append(Sighting(name, cell, use._replace(line=line)))
        if not is_folder:  # A script's own modules are a part of it.
            new = _own_imports(program, absolute) - known
            known |= new
            paths += sorted(map(os.path.relpath, new))
    return found


def notebook_at(program: Program, file: str) -> Optional[notebooks.Notebook]:
    """None for a script, and for a notebook that cannot be read."""
    program.source(file)
    is_readable = whole_notebook.is_notebook(file) and file not in program.errors
    return program.notebook(file) if is_readable else None


def unparsed_in(program: Program, path: str) -> Iterator[Unparsed]:
    """The file itself if it does not parse, or else each such cell."""
    file = os.path.abspath(path)
    notebook = notebook_at(program, file)
    errors = {cell.number: cell.error for cell in notebook.cells} if notebook else {}
    for cell, error in [(None, program.errors.get(file)), *errors.items()]:
        if error is not None:
            line = getattr(error, "lineno", None)
            yield Unparsed(path, cell, line, getattr(error, "msg", str(error)))


def _own_imports(program: Program, importer: str) -> Set[str]:
    scopes = program.source(importer).scopes.values()
    paths = {item.path for scope in scopes for item in scope.imports}
    files = {file for path in paths for file in program.finder.locate(importer, path).files}
    return {file for file in files if not is_installed_file(file)}
