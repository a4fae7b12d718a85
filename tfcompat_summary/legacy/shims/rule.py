"""The one rule of the patch: who asks for an old name decides whether it is there.

An era is TF_1, or the name of another library for the time when it still had its old names.

- In graph mode, the program's own files and the installed packages that were written for
  TensorFlow 1 see every old name, and version 1's meaning of the names that both versions have.
- A module that counts on a name which TensorFlow 2 never had sees every old name. It gets the graph
  API only with a graph of its own.
- A module that counts on an old name of another library sees that library's old names.
- Code with no source, as at a prompt or in `exec`, sees every old name, and the graph API only in
  graphs. So does a notebook's cell, except for a name that its statement tests for.
- Other code sees none, unless a statement would fail without it.

A module counts on a name if it uses it, unguarded, in code that can be reached. In `detect/`, see
`guards`, `reach` and `evidence.strongest`.
"""

import sys
from types import CodeType, FrameType
from typing import Dict, Tuple

from ...environment import quirks
from ..catalogue import TF_1
from ..detect import askers
from . import graph_era

# A loop may ask a million times. Each entry holds on to its code, so that its id is not used again.
_needy_statements: Dict[Tuple[int, int, str], CodeType] = {}


def sees(era: str, name: str, caller: FrameType) -> bool:
    """Whether the calling code finds a name of this era.

    Old code does, however it asks. No reading of source finds all old code, so a statement that
    would fail without the name gets it too. That cannot change a program which works without us.
    """
    statement = (id(caller.f_code), caller.f_lineno, name)
    if statement in _needy_statements:
        return True
    chain = list(askers.askers(caller))
    if any(map(_is_in_old_program, chain)):
        return True
    if any(asker.can_do_without(name) for asker in chain):
        return any(_is_old_module(asker, era) for asker in chain)
    if len(chain) == 1 and next(askers.callers(caller)) is caller and chain[0].has_file:
        _needy_statements[statement] = caller.f_code
    return True


def is_old(era: str, caller: FrameType) -> bool:
    """Whether the calling code was written in this era."""
    return any(
        _is_in_old_program(asker) or _is_old_module(asker, era) for asker in askers.askers(caller)
    )


def sees_version_1(caller: FrameType) -> bool:
    """Whether the names that both versions of TensorFlow have mean version 1's to the caller."""
    return graph_era.holds_here() and not askers.first_asker(caller).is_ported


def _is_in_old_program(asker: askers.Asker) -> bool:
    return graph_era.holds_here() and not asker.is_ported


def _is_old_module(asker: askers.Asker, era: str) -> bool:
    # The libraries of TensorFlow 1's day had all the names that they have lost since.
    if not asker.eras().isdisjoint([era, TF_1]):
        return True
    # The real TensorFlow 1 needs no option, so only the source shows that a program is for graphs.
    is_on_tf1 = quirks.is_tf1(sys.modules.get("tensorflow"))
    return is_on_tf1 and not asker.is_ported and askers.program_is_for_graphs()
