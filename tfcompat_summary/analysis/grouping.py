"""Puts runs into groups: as the user says, and otherwise as far as the evidence goes."""

import posixpath
from typing import Any, Dict, List, NamedTuple, Optional, Sequence, Tuple

from ..errors import WarnOnce
from ..reader.runs import listing
from . import choices, labels
from .advice import report_doubts
from .choices import Chooser
from .curves import Curve
from .evidence import partition, weigh
from .hparams import Hparams, differing
from .members import Member, describe, is_seed_key
from .names import read_names
from .resuming import join_resumed, report_joined


class Choices(NamedTuple):
    """The arguments of `compare` that have these names."""

    by: Sequence[str] = ()
    group: Chooser = None
    panel: Chooser = None


class Grouped(NamedTuple):
    label: str
    hparams: Hparams
    members: List[Member]

    @property
    def panel(self) -> str:
        return self.members[0].panel


def group_curves(
    curves: List[Curve], user: Choices, say: WarnOnce
) -> Tuple[Dict[str, Grouped], str]:
    """The groups by name, in order, and how they were formed, in words."""
    members, set_aside = describe(curves, choices.panels_of(user.panel, curves))
    if list(user.by) == ["run"] and "run" not in choices.known_keys(curves):
        names = [each.path.strip("/") if each.panel else each.curve.run for each in members]
        groups = [Grouped(name, {}, [member]) for name, member in zip(names, members)]
        return _by_name(groups), "one group for each run"
    choices.check_keys(user.by, curves)

    groups, others = _as_chosen(members, user, say)
    ways = []
    if groups:
        words = [*user.by, *["the given rule"] * (user.group is not None)]
        ways.append(f"grouped by {', '.join(words)}")
    if others:
        more, way = _on_evidence(others, set_aside, say)
        groups += more
        ways.append(way)
    report_joined(members, [member for group in groups for member in group.members], say)
    return _by_name(groups), ", or else ".join(ways)


def _as_chosen(
    members: List[Member], user: Choices, say: WarnOnce
) -> Tuple[List[Grouped], List[Member]]:
    """The groups that `by` and `group` make, and the runs of which they say nothing."""
    if not user.by and user.group is None:
        return [], members
    words = _parts(members) if user.group is None else _chosen_words(members, user.group, say)
    groups: Dict[Any, Grouped] = {}
    others = []
    for member, own in zip(members, words):
        if own is None:
            others.append(member)
            continue
        hparams = {key: member.curve.hparams.get(key) for key in user.by}
        texts = [labels.short_label(hparams, user.by), *(w for w in own if w != member.panel)]
        name = ", ".join(filter(None, texts)) or "all"
        group = groups.setdefault((member.panel, name), Grouped(name, hparams, []))
        group.members.append(member)
    joined = [group._replace(members=join_resumed(group.members)) for group in groups.values()]
    _warn_of_mixtures(joined, user, say)
    return joined, others


def _parts(members: List[Member]) -> List[Optional[List[str]]]:
    """For each run with hyperparameters, the part that it is of a larger run, if parts differ."""
    count = len(members)
    names = read_names([member.curve.part for member in members], [set()] * count, [False] * count)
    stems = [name.stem if member.curve.hparams else None for member, name in zip(members, names)]
    do_differ = len(set(stems) - {None}) > 1
    return [None if stem is None else [stem] * do_differ for stem in stems]


def _chosen_words(
    members: List[Member], chooser: Chooser, say: WarnOnce
) -> List[Optional[List[str]]]:
    runs = [member.curve.run for member in members]
    words = [choices.chosen(chooser, run) for run in runs]
    missed = [run for run, own in zip(runs, words) if own is None]
    if len(missed) == len(runs):
        raise ValueError(f"the rule for groups matches no run; there are {listing(runs)}")
    if missed:
        say(f"the rule misses these runs, which are grouped as without it: {listing(missed)}")
    return words


def _warn_of_mixtures(groups: List[Grouped], user: Choices, say: WarnOnce) -> None:
    """Warn of the two kinds of mean that are hardly ever meant."""
    twins, repeated = [], []
    for group in groups:
        if {"train", "validation"} <= {posixpath.basename(m.curve.run) for m in group.members}:
            twins.append(group.label)
        seeded = [member for member in group.members if member.seed]
        for same in partition(seeded, [member.seed for member in seeded]):
            repeated += [" and ".join(member.curve.run for member in same[:2])] * (len(same) > 1)
    if twins:
        say(f"these groups average training with validation: {listing(twins)}")
    if repeated and user.group is None and not any(map(is_seed_key, user.by)):
        say(f"these runs are averaged, though they have the same seed: {listing(repeated, 3)}")


def _on_evidence(
    members: List[Member], set_aside: List[str], say: WarnOnce
) -> Tuple[List[Grouped], str]:
    verdict = weigh(join_resumed(members))
    report_doubts(verdict, say)
    keys = labels.keys_within_panels(verdict.groups)
    names, uses_paths = labels.labels(verdict.groups, keys)
    sets = [repeats.members[0].settings for repeats in verdict.groups]
    all_keys = differing(list(filter(None, sets)))
    groups = [
        Grouped(name, {key: settings[key] for key in all_keys if settings}, repeats.members)
        for name, settings, repeats in zip(names, sets, verdict.groups)
    ]
    aside = f" ({listing(set_aside, 4)} aside)" if set_aside else ""
    if keys:
        more = len(all_keys) - len(keys)
        words = ", ".join([*keys, *[f"{more} more that follow"] * (more > 0)])
        way = f"grouped by {words}{' and path' * uses_paths}{aside}"
    elif uses_paths:
        way = "grouped by path"
    else:
        way = f"one group, as the hyperparameters are the same{aside}"
    averaged = [member for group in groups if len(group.members) > 1 for member in group.members]
    if not all(member.logged_seed or member.name.spells_seed for member in averaged):
        way += ", with the runs' numbers taken for seeds"
    return groups, way


def _by_name(groups: List[Grouped]) -> Dict[str, Grouped]:
    """The groups in order, each under its panel and label. A label that is taken gets a run."""
    named: Dict[str, Grouped] = {}
    for group in groups:
        prefix = f"{group.panel}: " if group.panel else ""
        if prefix + group.label in named:
            group = group._replace(label=f"{group.label} ({group.members[0].curve.run})")
        named[prefix + group.label] = group
    return {name: named[name] for name in sorted(named, key=labels.natural_order)}
