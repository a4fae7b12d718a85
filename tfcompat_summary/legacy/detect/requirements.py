"""The packages that a project says it needs, from the files in which people list them."""

import ast
import configparser
import functools
import json
import os
import re
import sys
from pathlib import Path
from typing import Any, Callable, Dict, Iterable, Iterator, List, NamedTuple, Optional, Set

from packaging.requirements import InvalidRequirement, Requirement

from ...environment.well_known import is_well_known
from . import reading, whole_notebook
from .files import is_repository
from .namespace import string

_Reader = Callable[[Path], Iterable[str]]

MAIN_LISTS = ("[Rr]equirements.txt", "[Rr]equirement.txt")
_CONDA_FILES = ("env*.yml", "env*.yaml", "conda*.yml", "conda*.yaml")
_LIST_FILES = ("*[Rr]equirements*.txt", "requirements*.in", "requirements/*.txt")
_INCLUDE = re.compile(r"(?:-r|-c|--requirement|--constraint)[\s=]*(\S+)")
_COMMENT_OR_OPTION = re.compile(r"(^|\s)(#|--?[a-z]).*|\\$")
_YAML_ITEM = re.compile(r"""\s*-\s+['"]?(?:[\w-]+::)?([^'"]*)""")
_CONDA_PIP_LIST = re.compile(r"(?m)^( *)- +pip:.*((?:\n(?:\1 .*|#.*|$))*)")
# Conda's `name=1.2` and `name 1.2` allow 1.2.*, and a build may follow the version.
_CONDA = re.compile(r"([\w.-]+)\s*(==|=| )\s*(\d[\w.]*?)(?:\.?\*)?(?:[= ]\S*)?$")
_POETRY = re.compile(r"([\^~]?)\s*(\d+)(?:\.(\d+))?[\w.*]*$")


class Listed(NamedTuple):
    requirement: Requirement
    file: Path


def nearest_first(script: str) -> Iterator[List[Listed]]:
    """What a notebook installs itself, and then what each folder of its project lists."""
    if whole_notebook.is_notebook(script):
        yield listed_by_notebook(script)
    yield from map(listed_in, folders_of_project(script))


def listed_by_notebook(path: str) -> List[Listed]:
    parsed = map(_parse, whole_notebook.requirements_of(path))
    return [Listed(each, Path(path)) for each in parsed if each]


def folders_of_project(script: str) -> List[Path]:
    """The folder of a script and those above it, up to the top of its project.

    That is the top of its repository. Without one, it is the working folder if the script lies
    below that, or else the folder that holds the script's package.
    """
    folders = list(Path(script).parents)
    tops = [folder for folder in folders if is_repository(str(folder))]
    if not tops:
        outside_package = next((f for f in folders if not (f / "__init__.py").exists()), folders[0])
        working = [folder for folder in folders if folder == Path.cwd()]
        tops = sorted([outside_package, *working], key=folders.index, reverse=True)
    return folders[: folders.index(tops[0]) + 1]


def listed_in(folder: Path) -> List[Listed]:
    """All that the files of one folder ask for. A line or file that is broken says nothing."""
    return _read(folder, _READERS)


def required_in(folder: Path) -> List[Listed]:
    """What the project needs from PyPI in any case: no extras, and no lists for development."""
    return _read(folder, _READERS_OF_REQUIRED)


def _read(folder: Path, readers: Dict[str, _Reader]) -> List[Listed]:
    found = []
    for pattern, read in readers.items():
        for file in sorted(folder.glob(pattern)):
            try:
                lines = list(read(file))
            except (AttributeError, OSError, SyntaxError, ValueError, configparser.Error):
                continue
            found += [Listed(each, file) for each in map(_parse, lines) if each]
    return found


def _parse(line: str) -> Optional[Requirement]:
    line = _COMMENT_OR_OPTION.sub("", line).strip()
    conda = _CONDA.match(line)
    if conda:  # `conda list --export` and `pip list` also end up in requirements.txt.
        name, sign, version = conda.groups()
        is_series = line.endswith("*") or (sign != "==" and version.count(".") < 2)
        line = f"{name}=={version}{'.*' * is_series}"
    try:
        return Requirement(line)
    except InvalidRequirement:
        return None


def _text_of(file: Path) -> str:
    """In PowerShell, `pip freeze >` writes UTF-16."""
    return file.read_text(json.detect_encoding(file.read_bytes()), errors="replace")


def _list_file(file: Path, seen: Optional[Set[str]] = None) -> Iterator[str]:
    seen = set() if seen is None else seen
    seen.add(os.path.realpath(file))
    for line in _text_of(file).splitlines():
        include = _INCLUDE.match(line.strip())
        if include is None:
            yield line
            continue
        other = file.parent / include.group(1)
        if other.is_file() and os.path.realpath(other) not in seen:
            yield from _list_file(other, seen)


def _setup_py(file: Path) -> Iterator[str]:
    """It is never run. Its lists have all sorts of names, so each string with a version counts."""
    for node in _nodes(file):
        for item in getattr(node, "elts", ()):
            text = string(item) or ""
            if re.search(r"[<>=]\s*\d", text):
                yield text


def _required_by_setup_py(file: Path) -> Iterator[str]:
    """The list of `install_requires`, which may stand in a variable."""
    nodes = _nodes(file)
    values = [n.value for n in nodes if isinstance(n, ast.keyword) and n.arg == "install_requires"]
    names = {node.id for value in values for node in ast.walk(value) if isinstance(node, ast.Name)}
    for node in nodes:
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", None) in names:
            values.append(node.value)
    for part in (part for value in values for part in ast.walk(value)):
        yield from filter(None, map(string, getattr(part, "elts", ())))


def _nodes(file: Path) -> List[ast.AST]:
    return list(ast.walk(reading.parse(_text_of(file))))


def _setup_cfg(file: Path, with_extras: bool = True) -> Iterator[str]:
    settings = configparser.ConfigParser(interpolation=None, strict=False)
    settings.read_string(_text_of(file))
    yield from settings.get("options", "install_requires", fallback="").splitlines()
    if with_extras and settings.has_section("options.extras_require"):
        for extra in settings["options.extras_require"].values():
            yield from extra.splitlines()


def _conda_file(file: Path) -> Iterator[str]:
    return _yaml_items(_text_of(file))


def _required_by_conda_file(file: Path) -> Iterator[str]:
    """Outside the list for pip, a name is conda's, and may be a stranger's package on PyPI."""
    text = _text_of(file)
    yield from (item for item in _yaml_items(text) if is_well_known(re.split(r"[ =<>!~]", item)[0]))
    for_pip = _CONDA_PIP_LIST.search(text)
    yield from _yaml_items(for_pip.group(2) if for_pip else "")


def _yaml_items(text: str) -> Iterator[str]:
    return (item.group(1) for item in map(_YAML_ITEM.match, text.splitlines()) if item)


def _pyproject(file: Path, with_extras: bool = True) -> Iterator[str]:
    settings = _toml(file)
    project = settings.get("project", {})
    yield from project.get("dependencies", ())
    for extra in project.get("optional-dependencies", {}).values() if with_extras else ():
        yield from extra
    yield from _table(settings.get("tool", {}).get("poetry", {}).get("dependencies", {}))


def _pipfile(file: Path) -> Iterator[str]:
    return _table(_toml(file).get("packages", {}))


def _toml(file: Path) -> Dict[str, Any]:
    if sys.version_info >= (3, 11):
        from tomllib import loads  # novermin
    else:
        from tomli import loads
    return dict(loads(_text_of(file)))


def _table(packages: Dict[str, Any]) -> Iterator[str]:
    """Poetry and Pipenv give each name a version, a table with one, or a list of such tables."""
    for name, value in packages.items():
        for each in value if isinstance(value, list) else [value]:
            version = each.get("version", "*") if isinstance(each, dict) else each
            yield name + _specifier(str(version).strip())


def _specifier(version: str) -> str:
    short = _POETRY.match(version)
    if short is None:
        return "" if version == "*" else version
    sign, major, minor = short.groups()
    number = version.lstrip("^~ ")
    if not sign:
        return f"=={number}"
    keeps_minor = minor is not None and (sign == "~" or major == "0")
    return f">={number},=={major}.{minor}.*" if keeps_minor else f">={number},=={major}.*"


_READERS: Dict[str, _Reader] = {
    **dict.fromkeys(_LIST_FILES, _list_file),
    "setup.py": _setup_py,
    "setup.cfg": _setup_cfg,
    "pyproject.toml": _pyproject,
    "Pipfile": _pipfile,
    **dict.fromkeys(_CONDA_FILES, _conda_file),
}
_READERS_OF_REQUIRED: Dict[str, _Reader] = {
    **dict.fromkeys(MAIN_LISTS, _list_file),
    "setup.py": _required_by_setup_py,
    "setup.cfg": functools.partial(_setup_cfg, with_extras=False),
    "pyproject.toml": functools.partial(_pyproject, with_extras=False),
    "Pipfile": _pipfile,
    **dict.fromkeys(_CONDA_FILES, _required_by_conda_file),
}
