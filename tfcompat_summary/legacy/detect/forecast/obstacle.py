"""What stops a program, and what is given to the code that looks for it."""

from typing import NamedTuple, Optional, Tuple

from ..program import Start
from .course import Course

# What takes an obstacle away.
INSTALL = "install"
FLAG = "flag"
OLD_ENVIRONMENT = "old environment"
EDIT = "edit"


class Obstacle(NamedTuple):
    file: str
    line: int
    problem: str
    remedy: str
    argument: str = ""
    """The requirement to install, or the flag for `run`."""
    is_certain: bool = True
    """False if the program may never get there."""
    cell: Optional[int] = None


class Setting(NamedTuple):
    """A program as it would run."""

    start: Start
    course: Course
    options: Tuple[str, ...]
