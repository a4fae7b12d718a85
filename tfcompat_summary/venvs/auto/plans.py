"""What `--tf auto` is asked for, and what it chooses."""

from typing import List, NamedTuple, Optional, Sequence

from ..wishes import Wish


class Request(NamedTuple):
    command: Sequence[str]
    as_of: Optional[str] = None
    option: Optional[str] = None
    """The option of the patch that the user has asked for."""
    given: Sequence[str] = ()
    """The requirements of --with and -r."""


class Plan(NamedTuple):
    release: str
    days: List[str]
    wishes: List[Wish]
    folders: List[str]
    """To be put on Python's path, in place of installing the project."""
    notes: List[str]
    sources: List[str]
    """The files and folders that were read."""
