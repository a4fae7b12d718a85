"""The one rule of the patch: who asks for an old name decides whether it is there, never how."""

import sys
from types import FrameType

from ...environment import quirks
from ..catalogue import TF_1
from ..detect import askers
from . import graph_era


def sees(era: str, name: str, caller: FrameType) -> bool:
    """Whether the calling code finds a name of this era.

    No reading of source finds every use, so a statement that would fail without a name gets it too.
    """
    return any(
        _is_in_old_program(asker) or asker.needs(name) or _is_old_module(asker, era)
        for asker in askers.askers(caller)
    )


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
