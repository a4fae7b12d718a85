"""Names for groups: short, distinct, and the same for a setting in every panel."""

import re
import zlib
from typing import Any, Dict, List, Sequence, Set, Tuple

from .evidence import Repeats
from .hparams import Hparams, differing, show

_MOST_KEYS = 4
_LONGEST_VALUE = 60
_HEADLINE_KEY = re.compile(r"(?i)(.*/)?(exp_name|algo(rithm)?|model(_type|_name)?|env(_id|_name)?)")


def telling_keys(sets: List[Hparams]) -> List[str]:
    """The keys that differ. Of many, only as few as tell all of the sets apart."""
    keys = differing(sets)
    return keys if len(keys) <= _MOST_KEYS else _fewest(keys, sets)


def _fewest(keys: List[str], sets: List[Hparams]) -> List[str]:
    rows = {tuple(show(hparams.get(key)) for key in keys) for hparams in sets}
    picked: List[int] = []

    def told_apart(places: List[int]) -> int:
        return len({tuple(row[place] for place in places) for row in rows})

    def merit(place: int) -> Tuple[int, bool, bool, int]:
        is_headline = _HEADLINE_KEY.fullmatch(keys[place]) is not None
        is_always_set = all(row[place] != "None" for row in rows)
        return told_apart([*picked, place]), is_headline, is_always_set, -len(keys[place])

    while told_apart(picked) < len(rows):
        picked.append(max(range(len(keys)), key=merit))
    return [keys[place] for place in sorted(picked)]


def keys_within_panels(groups: List[Repeats]) -> List[str]:
    """The keys for the groups' labels. One that only follows from the panel is not among them."""
    by_panel: Dict[str, List[Hparams]] = {}
    for first in (group.members[0] for group in groups):
        if first.curve.hparams:
            by_panel.setdefault(first.panel, []).append(first.settings)
    return sorted({key for sets in by_panel.values() for key in telling_keys(sets)})


def labels(groups: List[Repeats], keys: Sequence[str]) -> Tuple[List[str], bool]:
    """Each group's label, and whether any needs the runs' paths."""
    firsts = [group.members[0] for group in groups]
    if len(groups) == 1 and len(groups[0].members) > 1 and firsts[0].logged_seed:
        return ["all"], False
    settings = [short_label(first.settings, keys) if first.settings else "" for first in firsts]
    # A folder is named only if it tells apart two groups that have the same settings.
    alike: Dict[Any, List[Set[str]]] = {}
    for first, text, group in zip(firsts, settings, groups):
        alike.setdefault((first.panel, text), []).append(set(group.place.split("/")))
    telling = {
        folder
        for places in alike.values()
        for folder in set.union(*places) - set.intersection(*places)
    }
    names = []
    for first, text, group in zip(firsts, settings, groups):
        folders = [folder for folder in group.place.split("/") if folder in telling]
        if not text and not (folders and first.settings):
            folders = group.place.split("/")
        name = ", ".join(filter(None, [text, "/".join(filter(None, folders))]))
        is_one_of_several = len(groups) > 1 and len(group.members) == 1
        names.append(name or (group.members[0].curve.run if is_one_of_several else "all"))
    return names, names != settings


def short_label(hparams: Hparams, keys: Sequence[str]) -> str:
    return ", ".join(f"{key}={_short(show(hparams.get(key)))}" for key in keys)


def _short(text: str) -> str:
    """A long value's start, with a checksum that keeps different values different."""
    if len(text) <= _LONGEST_VALUE:
        return text
    checksum = zlib.crc32(text.encode(errors="replace"))
    return f"{text[: _LONGEST_VALUE - 12]}... {checksum:08x}"


def natural_order(name: str) -> List[Any]:
    """A sorting key that orders numbers by their size, so that 3 comes before 10."""
    pieces = re.split(r"((?<==)-?\d+\.?\d*(?:e[-+]?\d+)?|\d+\.?\d*)", name)
    return [float(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
