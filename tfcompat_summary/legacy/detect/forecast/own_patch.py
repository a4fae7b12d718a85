"""A file's own call of `patch`: what it asks for, and what it should."""

import re
from typing import Container, Dict, NamedTuple, Optional

from ...catalogue import KERAS_2, KERAS_2_2, KERAS_2_11, V1
from ...catalogue.options import BY_KERAS_VERSION
from ..notebooks import lines_of
from ..program import Program

Arguments = Dict[str, str]  # the code of each value, by its keyword

_PATCH = "tfcompat_summary.patch"
_OF_THE_ERA = {"v1", "keras"}


class Call(NamedTuple):
    line: int
    arguments: Arguments


def call_in(program: Program, file: str) -> Optional[Call]:
    """The line of the file's first call of `patch`, with the arguments of all its calls."""
    numbers = sorted(x.line for x in program.source(file).references() if x.path == _PATCH)
    lines = lines_of(program.skim(file).text) if numbers else []
    numbers = [number for number in numbers if "patch(" in lines[number - 1]]
    texts = ("".join(lines[x - 1 :]).partition("patch(")[2].partition(")")[0] for x in numbers)
    pairs = (pair for text in texts for pair in re.findall(r"(\w+)\s*=\s*([^\s,]+)", text))
    return Call(numbers[0], dict(pairs)) if numbers else None


def oldest_of(options: Container[str]) -> Optional[str]:
    """The one option that stands for all. Keras 2.11 comes with Keras 2, as 2.2 does with V1."""
    return next((each for each in (KERAS_2_2, V1, KERAS_2_11, KERAS_2) if each in options), None)


def arguments_for(option: Optional[str], replaces_logger: bool) -> Arguments:
    versions = {each: name for name, each in BY_KERAS_VERSION.items()}
    arguments = {"v1": "True"} if option == V1 else {}
    arguments.update({"keras": f'"{versions[option]}"'} if option in versions else {})
    arguments.update({"replace_logger": "True"} if replaces_logger else {})
    return arguments


def lacking(wanted: Arguments, given: Arguments) -> Arguments:
    """The wanted arguments that are not given. The user's own choice of an era stays."""
    settled = {*given, *(_OF_THE_ERA if chooses_an_era(given) else ())}
    return {keyword: value for keyword, value in wanted.items() if keyword not in settled}


def chooses_an_era(given: Arguments) -> bool:
    return not _OF_THE_ERA.isdisjoint(given)


def option_of(given: Arguments) -> Optional[str]:
    keras = BY_KERAS_VERSION.get(given.get("keras", "").strip("'\""))
    is_v1 = given.get("v1", "False") != "False"
    return V1 if is_v1 and keras != KERAS_2_2 else keras
