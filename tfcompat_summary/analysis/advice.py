"""Tells the user which runs were kept apart in doubt, and the option that would join them."""

import itertools
import re
from typing import List, Sequence, Tuple

from ..errors import WarnOnce
from ..reader.runs import listing
from ..system.shell import quoted
from .evidence import Doubt, Verdict
from .hparams import label
from .labels import telling_keys
from .names import SEPARATORS

_MOST_ALTERNATIVES = 4


def report_doubts(verdict: Verdict, say: WarnOnce) -> None:
    for reason in dict.fromkeys(doubt.reason for doubt in verdict.doubts):
        doubts = [doubt for doubt in verdict.doubts if doubt.reason == reason]
        runs = listing([member.curve.run for doubt in doubts for member in doubt.members], 4)
        option = _joining_option(doubts, verdict)
        say(f"these runs are kept apart, as {reason}: {runs}. To average them, add {option}")


def _joining_option(doubts: List[Doubt], verdict: Verdict) -> str:
    members = [member for group in verdict.groups for member in group.members]
    sets = [member.settings_but_names for member in members if member.settings]
    keys = telling_keys(sets)
    by = [f"--by {quoted(key)}" for key in keys]

    # The keys alone will do if they join nothing else.
    doubted = {member.curve.run for doubt in doubts for member in doubt.members}
    settled = [group for group in verdict.groups if group.members[0].curve.run not in doubted]
    by_keys = {(m.panel, label(m.settings_but_names), m.curve.part) for m in members}
    if keys and len(sets) == len(members) and len(by_keys) == len(settled) + len(doubts):
        return " ".join(by)
    pieces = [_pieces([member.curve.run for member in doubt.members]) for doubt in doubts]
    return " ".join([f"--group {quoted(_expression(pieces))}", *by])


def _pieces(runs: List[str]) -> Tuple[str, List[str], str]:
    """The words that the names begin with, what each has next, and the words that they end in."""
    words = [re.findall(rf"[{SEPARATORS}]*[^{SEPARATORS}]*", run.split(" + ")[0]) for run in runs]
    head = _shared_start(words)
    tail = _shared_start([each[len(head) :][::-1] for each in words])[::-1]
    middles = ["".join(each[len(head) : len(each) - len(tail)]) for each in words]
    return "".join(head), middles, "".join(tail)


def _shared_start(lists: List[List[str]]) -> List[str]:
    return [same[0] for same in itertools.takewhile(lambda same: len(set(same)) == 1, zip(*lists))]


def _expression(pieces: List[Tuple[str, List[str], str]]) -> str:
    """A regular expression that gives each set of names the words that they share."""
    heads = [_escaped(head) for head, _, _ in pieces]
    middles = [re.sub(r"\d+", r"\\d+", _escaped(each)) for _, some, _ in pieces for each in some]
    tails = [tail.lstrip(SEPARATORS) for _, _, tail in pieces]
    gaps = [_escaped(tail[: len(tail) - len(bare)]) for (_, _, tail), bare in zip(pieces, tails)]
    head = ".*" if len(set(heads)) > _MOST_ALTERNATIVES else "|".join(dict.fromkeys(heads))
    tail = "|".join(dict.fromkeys(map(_escaped, tails)))
    return f"^({head}){_either(middles)}{_either(gaps)}" + (f"({tail})$" if tail else "$")


def _either(texts: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    return f"(?:{'|'.join(distinct)})" if len(distinct) > 1 else distinct[0]


def _escaped(text: str) -> str:
    """As `re.escape`, which also escapes dashes and, before Python 3.7, underscores."""
    return re.sub(r"[][.^$*+?{}()|\\]", r"\\\g<0>", text)
