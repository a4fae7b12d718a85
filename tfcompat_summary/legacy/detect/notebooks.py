"""A Jupyter notebook as plain Python. Cells are read as IPython reads them, which need not be here.

Each line of a cell stays one line, so that a place in the result is a place in the cell.
"""

import ast
import bisect
import re
import warnings
from typing import Any, Dict, List, NamedTuple, Optional, Tuple

ENDING = ".ipynb"

# After these magics, the rest of a cell is still Python. The last two save it to a file.
_PYTHON_CELL = re.compile(r"%%(capture|debug|prun|time|timeit|(file|writefile)\b.*\.py)(\s|$)")
_TARGETS = r"[\w.,()\[\]*'\" \t]+=[ \t]*"
_COMMAND = re.compile(rf"(?:{_TARGETS})?(?:!(?!=)|%[\w%])|[?,;/]|[^#'\"]*[\w*\]]\?+\s*$")
# Alone in a cell, these need no `%`.
_BARE_COMMAND = re.compile(
    r"(cat|cd|clear|conda|cp|env|history|load_ext|ls|matplotlib|mkdir|mv|pip|pwd|pylab|rm|rmdir|run"
    r"|tensorboard|time|timeit|uv|who|whos)(\s+[^=,(\s]|\s*$)"
)
_TIMED = re.compile(r"%time(it)?[ \t]+(?!-)")
_PROMPT = re.compile(r"(>>>|\.\.\.|In \[\d+\]:|[ ]*\.{3,}:)( |$)")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Cell(NamedTuple):
    number: int
    """Among all cells, from 1."""
    text: str
    python: str
    """The same lines, with `pass` for each of IPython's own."""
    error: Optional[Exception]
    """Why `python` does not parse."""


class Notebook:
    def __init__(self, cells: List[Cell]) -> None:
        self.cells = cells
        self._starts: List[int] = []
        lines: List[str] = []
        for cell in cells:
            self._starts.append(len(lines) + 1)
            lines += [] if cell.error else lines_of(f"{cell.python}\n")
        self.script = "".join(lines)
        """The cells that parse, one after another."""

    def place(self, line: int) -> Tuple[int, int]:
        """For a line of the script, the number of its cell and its line within that."""
        index = bisect.bisect_right(self._starts, line) - 1
        return self.cells[index].number, line - self._starts[index] + 1

    @property
    def commands(self) -> List[str]:
        """The lines that are for IPython or the shell, such as `!pip install gym`."""
        return [
            line.strip()
            for cell in self.cells
            for line, python in zip(lines_of(cell.text), lines_of(cell.python))
            if python.strip() in ("", "pass") and line.strip() not in ("", "pass")
        ]


def read(path: str) -> Notebook:
    """Raises ValueError if the file is not a notebook for Python."""
    import json  # Every start of `run` loads this file, and few have a notebook.

    with open(path, "rb") as file:
        document = json.loads(file.read())
    try:
        language = document.get("metadata", {}).get("kernelspec", {}).get("language") or "python"
        texts = [
            (number, "".join(cell.get(_source_key(cell)) or ""))
            for number, cell in enumerate(cells_in(document), start=1)
            if cell["cell_type"] == "code"
        ]
    except (AttributeError, LookupError, TypeError):
        raise ValueError("it is not a notebook") from None
    is_python = str(language).lower().startswith("python")
    return Notebook([_cell(number, text) for number, text in texts if is_python])


def cells_in(document: Any) -> List[Dict[str, Any]]:
    """Format 3 kept its cells in worksheets."""
    return [cell for sheet in document.get("worksheets") or [document] for cell in sheet["cells"]]


def _source_key(cell: Dict[str, Any]) -> str:
    return "input" if "input" in cell else "source"


def lines_of(text: str) -> List[str]:
    """With their ends. Unlike `splitlines`, this breaks only where Python does."""
    return _LINE.findall(text)


def _cell(number: int, text: str) -> Cell:
    python = "".join(_as_python(lines_of(text)))
    return Cell(number, text, python, _error_in(python))


def _error_in(python: str) -> Optional[Exception]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            ast.parse(python)
        except (MemoryError, RecursionError, SyntaxError, ValueError) as error:
            return error
    return None


def _as_python(lines: List[str]) -> List[str]:
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if not filled:
        return lines
    indent = _indent_of(lines[filled[0]])
    lines = [line[len(indent) :] if line.startswith(indent) else line for line in lines]
    if _PROMPT.match(lines[filled[0]]):
        lines = [_PROMPT.sub("", line, 1) if _PROMPT.match(line) else line for line in lines]
    first = lines[filled[0]]
    is_bare_command = len(filled) == 1 and _BARE_COMMAND.match(first)
    if is_bare_command or (first.startswith("%%") and not _PYTHON_CELL.match(first)):
        return ["\n"] * len(lines)

    # A `%` or `!` is IPython's only where a statement starts.
    start = 0
    while start < len(lines):
        indent, statement = _indent_of(lines[start]), lines[start].lstrip(" \t")
        timed = _TIMED.match(statement)
        if timed:
            lines[start] = indent + statement[timed.end() :]
        elif _COMMAND.match(statement):
            end = _end_of_command(lines, start)
            lines[start:end] = [f"{indent}pass\n", *["\n"] * (end - start - 1)]
            start = end
        else:
            start = _end_of_statement(lines, start)
    return lines


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _end_of_command(lines: List[str], start: int) -> int:
    ends = (end for end in range(start, len(lines)) if not lines[end].rstrip().endswith("\\"))
    return next(ends, len(lines) - 1) + 1


def _end_of_statement(lines: List[str], start: int) -> int:
    import tokenize

    if lines[start].strip()[:1] in ("", "#"):
        return start + 1
    rest = (lines[index] for index in range(start, len(lines)))
    tokens = tokenize.generate_tokens(lambda: next(rest, ""))
    try:
        ends = (token.end[0] for token in tokens if token.type == tokenize.NEWLINE)
        return start + next(ends, len(lines))
    except (SyntaxError, tokenize.TokenError):  # The parser will say what is wrong.
        return len(lines)
