"""Decides which runs repeat the same experiment."""

import re
from typing import Any, Dict, List, Sequence, Tuple

from ..reader.selection import near
from .curves import Curve
from .hparams import Hparams, differing, label, show

Members = Tuple[Hparams, List[Curve]]  # A group's distinguishing values, and its runs.

_SEED_KEY = re.compile(r"(?<![a-zA-Z])(?i:(random|rng|manual)?seeds?|random_state)(?![a-z])|Seed")
# These keys mention a seed but hold an amount, as `seed_steps` does in reinforcement learning.
_AMOUNT_KEY = re.compile(
    r"(?i)seed[^/.]*(step|frame|episode|epoch|iter|sample|size|length|ratio|frac|fraction)s?$"
)
# Such a key is only a label, and is not grouped by, if every run has a different value for it.
_LABEL_KEY = re.compile(
    r"(?i)(.*[/.])?((run|exp|experiment|job|trial)[_-]?(name|id)|timestamp|date|start_time|"
    r"(log|logging|out|output|save|run|results?|checkpoint|ckpt|work)[_-]?(dir|path|folder))"
)
_NAMED_SEED = re.compile(r"(?i)(^|[-_/., ]+)(seed[-_= ]?|s)\d+(?=$|[-_/., ])|seed[-_= ]?\d+")
# A number that ends a name or precedes Keras's /train, but not the end of 0.01 or 1e-3.
_LAST_NUMBER = re.compile(
    r"(?i)((^|[-_/ ]+)(run|rep|trial)[-_= ]?|^|(?<!\de)-|[_/ ])\d+(?=(/train|/validation)?$)"
)


def group(curves: List[Curve], by: Sequence[str]) -> Tuple[Dict[str, Members], str]:
    """The groups by name, in order, and how they were formed, in words."""
    keys = list(by)
    stems = _stems([curve.run for curve in curves])
    described = [curve for curve in curves if curve.hparams]
    known = {key for curve in described for key in curve.hparams}
    if keys == ["run"] and "run" not in known:
        return _sorted({curve.run: ({}, [curve]) for curve in curves}), "one group for each run"
    for key in set(keys) - known:
        raise ValueError(f"no run has the hyperparameter {key!r}; {near(key, known)}")

    keys, set_aside = (keys, []) if by else _keys_that_differ(described)
    aside = f" ({', '.join(set_aside)} aside)" if set_aside else ""
    if keys:
        how = f"grouped by {', '.join(keys)}{aside}"
        how += "" if len(described) == len(curves) else ", or by name without hyperparameters"
    elif len(described) == len(curves) and _each_has_own_seed(curves, set_aside):
        how = f"one group, as the hyperparameters are the same{aside}"
    else:
        described = []
        how = "grouped by name, less any seed or trailing number"

    parts = _stems([curve.part for curve in described])
    groups: Dict[str, Members] = {}
    for curve in curves:
        shared: Hparams = {}
        name = stems[curve.run] or "all"
        if described and curve.hparams:
            shared = {key: curve.hparams.get(key) for key in keys}
            part = parts[curve.part] if len(set(parts.values())) > 1 else ""
            name = ", ".join(filter(None, [label(shared), part])) or "all"
        groups.setdefault(name, (shared, []))[1].append(curve)
    return _sorted(groups), how


def _keys_that_differ(curves: List[Curve]) -> Tuple[List[str], List[str]]:
    """The keys that tell experiments apart, and those that only tell their repeats apart."""
    keys = differing([curve.hparams for curve in curves])
    set_aside = [key for key in keys if _SEED_KEY.search(key) and not _AMOUNT_KEY.search(key)]
    distinct_sets = {label(curve.hparams) for curve in curves}
    for key in filter(_LABEL_KEY.fullmatch, keys):
        if len({show(curve.hparams.get(key)) for curve in curves}) == len(distinct_sets):
            set_aside.append(key)
    return [key for key in keys if key not in set_aside], set_aside


def _each_has_own_seed(curves: List[Curve], keys: List[str]) -> bool:
    seeds = [key for key in keys if _SEED_KEY.search(key)]
    identities = {
        (curve.part, *(show(curve.hparams.get(key)) for key in seeds)) for curve in curves
    }
    return bool(seeds) and len(identities) == len(curves)


def _stems(names: List[str]) -> Dict[str, str]:
    """Each name without its seed. A last number counts as a seed only if no name marks one."""
    plain = {name: re.sub(r"(^|/)tb$|^\.$", "", name) for name in names}
    seed = _NAMED_SEED if any(map(_NAMED_SEED.search, plain.values())) else _LAST_NUMBER
    return {name: seed.sub("", stem).strip("-_/., ") for name, stem in plain.items()}


def _sorted(groups: Dict[str, Members]) -> Dict[str, Members]:
    """In the order of the names, but numbers by their size, so that 3 comes before 10."""

    def order(name: str) -> List[Any]:
        pieces = re.split(r"((?<==)-?\d+\.?\d*(?:e[-+]?\d+)?|\d+\.?\d*)", name)
        return [float(piece) if index % 2 else piece for index, piece in enumerate(pieces)]

    return {name: groups[name] for name in sorted(groups, key=order)}
