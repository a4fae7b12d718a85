"""The edits that `--fix` makes in the code of one file. Other lines stay as they are."""

import ast
import re
from typing import Dict, List, Optional, Sequence, Tuple

from ...legacy.detect import changed_calls
from ...legacy.detect.notebooks import lines_of
from ...legacy.detect.reading import parse
from .planning import Plan

_PACKAGE = "tfcompat_summary"
_IS_SCRIPT = 'if __name__ in ("__main__", "__mp_main__"):'  # The second is a spawned process.


def edited_lines(code: str, plan: Plan) -> List[str]:
    """One text for each line of `code`. It starts with the lines that are added before that one."""
    sites = changed_calls.find(code, plan.is_old)
    lines = lines_of(changed_calls.edited(code, sites)) or [""]
    for number in plan.logger_lines:
        lines[number - 1] = lines[number - 1].replace("baselines", _PACKAGE, 1)
    place = _first_statement(code)
    present = {line.rstrip() for line in lines}
    added = sorted({line for site in sites for line in site.imports} - present, reverse=True)
    if plan.arguments and plan.call_line:
        lines[plan.call_line - 1] = _with_arguments(lines[plan.call_line - 1], plan.arguments)
    elif plan.arguments is not None:
        call = f"{_PACKAGE}.patch({_spelled(plan.arguments)})"
        is_guarded = plan.only_as_script and place is not None and place[1] == 0
        guarded = [_IS_SCRIPT, _indent_in(code) + call] if is_guarded else [call]
        added = [f"import {_PACKAGE}", *added, "", *guarded]
    if added:
        _add_at_top(lines, added, place)
    return lines


def _spelled(arguments: Dict[str, str]) -> str:
    return ", ".join(f"{keyword}={value}" for keyword, value in arguments.items())


def _indent_in(code: str) -> str:
    match = re.search(r":\r?\n([ \t]+)\S", code)
    return match.group(1) if match else " " * 4


def _with_arguments(call: str, arguments: Dict[str, str]) -> str:
    before, opening, rest = call.partition("patch(")
    comma = "" if rest.startswith(")") else ", " if rest.strip() else ","
    return before + opening + _spelled(arguments) + comma + rest


def _first_statement(code: str) -> Optional[Tuple[int, int]]:
    """The index of its line, and its column in bytes. What has to stay first does not count."""
    for each in parse(code).body:
        is_text = isinstance(each, ast.Expr) and type(each.value).__name__ in ("Constant", "Str")
        is_future = isinstance(each, ast.ImportFrom) and each.module == "__future__"
        # In a notebook, `pass` stands for a line such as `!pip install`.
        if not (is_text or is_future or isinstance(each, ast.Pass)):
            line = min(node.lineno for node in [each, *getattr(each, "decorator_list", ())])
            return line - 1, each.col_offset
    return None


def _add_at_top(lines: List[str], added: Sequence[str], place: Optional[Tuple[int, int]]) -> None:
    match = re.search(r"\r\n?|\n", lines[0])
    ending = match.group() if match else "\n"
    block = "".join(line + ending for line in added)
    if place is None:
        is_open = lines[-1] and not lines[-1].endswith(ending)
        lines[-1] += ending * bool(is_open) + block
        return
    index, column = place
    if column > 0:  # It follows a semicolon.
        line = lines[index].encode()
        statements = "".join(f"{each}; " for each in added if each)
        lines[index] = line[:column].decode() + statements + line[column:].decode()
        return
    index = _above_its_comment(lines, index)
    lines[index] = block + ending * ("" in added) + lines[index]


def _above_its_comment(lines: List[str], index: int) -> int:
    """Only after an empty line is a comment the statement's own, and not the file's heading."""
    start = index
    while start > 0 and lines[start - 1].startswith("#"):
        start -= 1
    return start if start > 1 and not lines[start - 1].strip() else index
