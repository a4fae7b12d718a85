"""Decides which runs repeat one experiment, where the user has not said."""

from typing import Any, Dict, List, NamedTuple, Sequence

from .hparams import label
from .members import Member

_NO_SEED = "nothing shows that they are seeds of one experiment"
_SAME_SEED = "they have the same seed"
_OTHER_NAMES = "their names differ in more than a seed"


class Repeats(NamedTuple):
    """Runs that may be averaged."""

    members: List[Member]
    place: str
    """What their paths have in common."""


class Doubt(NamedTuple):
    """Runs that are kept apart, though the user may want them together."""

    reason: str
    members: List[Member]


class Verdict(NamedTuple):
    groups: List[Repeats]
    doubts: List[Doubt]


def weigh(members: List[Member]) -> Verdict:
    """Group the runs whose settings and paths agree, and that each have a seed of their own."""
    verdict = Verdict([], [])
    alone = []
    for alike in partition(members, [_experiment(member) for member in members]):
        groups = _split(alike, launch=[])
        verdict.groups.extend(groups)
        if len(groups) > 1:
            has_seeds = all(member.seed for member in alike)
            verdict.doubts.append(Doubt(_SAME_SEED if has_seeds else _NO_SEED, alike))
        elif len(alike) == 1:
            alone += alike
    for similar in partition(alone, [_likeness(member) for member in alone]):
        if len(similar) > 1 and not similar[0].logged_seed:
            verdict.doubts.append(Doubt(_NO_SEED, similar))
        elif len(similar) > 1 and _has_distinct_seeds(similar):
            verdict.doubts.append(Doubt(_OTHER_NAMES, similar))
    return verdict


def partition(members: Sequence[Member], keys: Sequence[Any]) -> List[List[Member]]:
    by_key: Dict[Any, List[Member]] = {}
    for member, key in zip(members, keys):
        by_key.setdefault(key, []).append(member)
    return list(by_key.values())


def _has_distinct_seeds(members: List[Member]) -> bool:
    return len({member.seed for member in members} - {None}) == len(members)


def _experiment(member: Member) -> Any:
    return member.panel, bool(member.curve.hparams), label(member.settings), member.name.stem


def _likeness(member: Member) -> Any:
    """What runs share if they differ only in their names, or in a number that may be a seed."""
    name = None if member.logged_seed else member.name.loose_stem
    return member.panel, label(member.settings_but_names), member.curve.part, name


def _split(alike: List[Member], launch: List[str]) -> List[Repeats]:
    """Split runs of one experiment by their dates and counters, until no seed comes twice."""
    if launch and len(alike) == 1:
        return [Repeats(alike, alike[0].path)]
    if len(alike) == 1 or _has_distinct_seeds(alike) or all(map(_is_numbered_repeat, alike)):
        stem = alike[0].name.stem
        return [Repeats(alike, "/".join(filter(None, [stem, *launch])))]
    depth = len(launch)
    if all(len(member.name.launch) <= depth for member in alike):
        return [Repeats([member], member.path) for member in alike]
    groups = []
    for part in partition(alike, [member.name.launch[depth : depth + 1] for member in alike]):
        groups += _split(part, [*launch, "".join(part[0].name.launch[depth : depth + 1])])
    return groups


def _is_numbered_repeat(member: Member) -> bool:
    """Whether its settings are known and its seed is not, as in most of Lightning's runs."""
    return member.seed is None and member.name.is_counted and bool(member.curve.hparams)
