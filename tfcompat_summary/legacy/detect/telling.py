"""Whether a file may hold a use that tells of an era, judged from its words."""

import collections
import functools
import re
from typing import Dict, FrozenSet, Optional, Set, Tuple

from .. import catalogue
from ..catalogue import KERAS_2, V1
from ..catalogue.keras_signs import ASKS_FOR_ACCURACY, DISABLES_EAGER, OLD_KEY
from . import evidence
from .program import Program
from .relevance import Traits
from .skimming import Skim

# A file matters to the decision only if it can get at a library, and has a word of a telling name.
LIBRARY = "library"
WORD = "word"
NEEDED = frozenset([LIBRARY, WORD])

# What the signs that are sought speak for.
Sought = Optional[FrozenSet[str]]
ALL = None
FOR_A_CHANGE = frozenset([V1, KERAS_2, OLD_KEY, ASKS_FOR_ACCURACY, DISABLES_EAGER])

_WORD = re.compile(r"\w+")
_OTHER_LAYERS = re.compile(r"""(?<!keras)[.'"]\s*layers\b""")

# Each word, with texts of which one must be in the file too.
_Clues = Dict[str, Set[str]]


class Skimmer:
    def __init__(self, program: Program, sought: Sought) -> None:
        self._program = program
        self._of_names, self._of_others = _clues(sought)

    def traits_of(self, file: str) -> Traits:
        skim = self._program.skim(file)
        if _has(skim, self._of_others):  # These tell something even in a file that imports nothing.
            return NEEDED
        has_library = "tensorflow" in skim.words or "keras" in skim.words
        return frozenset([LIBRARY] * has_library + [WORD] * _has(skim, self._of_names))


def _has(skim: Skim, clues: _Clues) -> bool:
    words = skim.words & clues.keys()
    if "layers" in words and not _has_other_layers(skim):
        words.remove("layers")
    return any(text in skim.text for word in words for text in clues[word])


def _has_other_layers(skim: Skim) -> bool:
    """`tf.layers` tells of an era, but nearly every file of a Keras program has `keras.layers`."""
    return any(_OTHER_LAYERS.search(text) for text in (skim.text, *skim.imports))


@functools.lru_cache(maxsize=None)
def _clues(sought: Sought) -> Tuple[_Clues, _Clues]:
    """Those of the libraries' names, and those of the other signs."""
    rows = catalogue.index().by_path
    meanings = {
        **{path: row.option for path, row in rows.items() if row.option},
        **catalogue.signs(),
    }
    of_names: _Clues = collections.defaultdict(set)
    of_others: _Clues = collections.defaultdict(set)
    for use, meaning in meanings.items():
        if sought is ALL or meaning in sought:
            *_, before, word = "", *_WORD.findall(use)
            if use == f".{word}()":
                before = use[:-1]
            elif use.startswith("tensorflow.python.keras."):
                before = "python"  # The rest of such a name is in every program for Keras.
            # Another file may have imported the module for this one, under any name.
            is_passed_on = before in ("tensorflow", "v1") or (before == "backend" and meaning == V1)
            clues = of_names if evidence.names_a_library(use) else of_others
            clues[word].add("" if is_passed_on else before)
    return of_names, of_others
