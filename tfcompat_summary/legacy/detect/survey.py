"""Every use in a script, a notebook or a folder, whether or not it can run."""

import os
from typing import List, NamedTuple, Optional, Set

from ...environment.optional import is_installed_file
from . import evidence, notebooks
from .files import files_below
from .program import Program, Use
from .reading import UNREADABLE
from .source import MAIN, Source, is_provided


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
    files: List[str]
    scripts: List[str]
    """The files with which the program may be started."""
    sightings: List[Sighting]
    """Without the uses that their own file makes work."""
    unparsed: List[Unparsed]


def survey(path: str) -> Survey:
    """Read a `.py` file with its own modules, a notebook, or all of them below a folder."""
    if not os.path.exists(path):
        raise FileNotFoundError(f"{path} does not exist")
    is_folder = os.path.isdir(path)
    paths = list(files_below(path, [".py", ".ipynb"])) if is_folder else [path]
    if not paths:
        raise FileNotFoundError(f"{path} holds no .py file and no notebook")
    program = evidence.new_program([os.path.abspath(path if is_folder else os.path.dirname(path))])
    found = Survey(files=paths, scripts=[], sightings=[], unparsed=[])
    known = set(map(os.path.abspath, paths))
    for file in paths:
        name = os.path.normpath(file)
        notebook = _read(program, name, found.unparsed)
        source = program.source(os.path.abspath(file))
        if file == path or (is_folder and MAIN in source.scopes):
            found.scripts.append(name)
        provided = source.provided()
        for use in program.all_uses(os.path.abspath(file)):
            cell, line = notebook.place(use.line) if notebook else (None, use.line)
            if not is_provided(use.text, provided):
                found.sightings.append(Sighting(name, cell, use._replace(line=line)))
        if not is_folder:  # A script's own modules are a part of it.
            new = _own_imports(program, os.path.abspath(file), source) - known
            known |= new
            paths += sorted(map(os.path.relpath, new))
    return found


def _read(program: Program, path: str, unparsed: List[Unparsed]) -> Optional[notebooks.Notebook]:
    try:
        program.read(os.path.abspath(path))
    except UNREADABLE as error:
        unparsed.append(_unparsed(path, None, error))
        return None
    if not path.endswith(notebooks.ENDING):
        return None
    notebook = notebooks.read(path)
    unparsed += [_unparsed(path, cell.number, cell.error) for cell in notebook.cells if cell.error]
    return notebook


def _unparsed(path: str, cell: Optional[int], error: Exception) -> Unparsed:
    return Unparsed(path, cell, getattr(error, "lineno", None), getattr(error, "msg", str(error)))


def _own_imports(program: Program, importer: str, source: Source) -> Set[str]:
    paths = {item.path for scope in source.scopes.values() for item in scope.imports}
    files = {file for path in paths for file in program.finder.locate(importer, path).files}
    return {file for file in files if not is_installed_file(file)}
