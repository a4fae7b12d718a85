"""What `doctor` reports."""

from typing import NamedTuple

from ...system.shell import program, quoted


class Diagnosis(NamedTuple):
    """A fault and how to fix it. Without a `fix`, it says that all is well."""

    text: str
    fix: str = ""


def convert_command(source: str) -> str:
    return f"{program('tfcompat-summary')} convert {quoted(source)} NEW_FOLDER"
