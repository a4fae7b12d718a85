"""Finds the seed in the name of a run, and the marks that only tell one launch from another."""

import functools
import re
from typing import AbstractSet, Any, Dict, List, NamedTuple, Optional, Sequence, Set, Tuple

from .trainer_files import KERAS_FOLDERS, LOG_FOLDERS

SEPARATORS = "-_/., "
SPELLED_SEED = r"(?i:(?:random_?)?seed)[-_=:/ ]?\d+(?!\d|\.\d)"

_TIME = r"\d\d[-_:.]?\d\d(?:[-_:.]?\d\d(?:[._]\d{3,6})?)?"
_TORCH_TIME = r"[A-Z][a-z]{2}\d\d_\d\d-\d\d-\d\d"
_STAMPS = (
    rf"(?<=/runs/){_TORCH_TIME}_[^_/]*",  # Hugging Face's, with the host
    _TORCH_TIME,
    r"20\d\d-\d\d-\d\d_\d\d-\d\d-\d\d[a-z0-9_]{8}(?![^/])",  # Ray 1 adds eight random characters.
    rf"20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?:[-_T/ ]{{0,2}}{_TIME})?",
    r"(?:\d\d-\d\d[-_ ])?\d\d[-:]\d\d[-:]\d\d(?:\d\d)?",
    r"(?:20\d\d-[01]\d|(?:0[1-9]|1[0-2])-[0-3]\d)(?!\d|-\d)",
    r"1\d{9}(?:\d{3}|\.\d+)?",  # Seconds or milliseconds since 1970
    r"(?<![^\W_])(?:resumed?|continued)(?![^\W_])",  # Like a date, this tells launches apart.
)
_ALGORITHMS = "A2C ACER ACKTR ARS CrossQ DDPG DQN PPO PPO1 PPO2 QRDQN SAC TD3 TQC TRPO".split()
_COUNTERS = (
    r"version_\d+",  # Lightning
    r"[0-9a-f]{5}_\d{5}(?:_\d+)?(?=_|$)|[0-9a-f]{8}_\d+(?=_)",  # Ray Tune
    r"(?<=\d\d-\d\d-\d\d/)\d+(?![^/])",  # Hydra's jobs, below the time
    # stable-baselines numbers its launches from 1, whatever their settings are.
    "(?:" + "|".join(f"(?<={name}_)" for name in _ALGORITHMS) + r")[1-9]\d?(?![^/])",
)
_MARK = re.compile(
    rf"(?P<seed>{SPELLED_SEED})"
    rf"|(?<![\d.])(?P<stamp>{'|'.join(_STAMPS)})(?!\d)"
    rf"|(?<![^\W_])(?P<counter>{'|'.join(_COUNTERS)})"
    r"|(?<![^\W_])(?P<id>(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{7,}(?:-[0-9a-f]{4,})*)(?![^\W_])"
    r"|\d*\.?\d+e-?\d+|\d+(?:\.\d+)+"  # The digits of 1e-3 and 0.01 are no marks.
    r"|(?P<number>\d+)(?![^\W_])"
)
_WORD_BEFORE = re.compile(r"([^\W\d_]*)([-_/=., ]*)$")
_REPEAT_WORDS = {"run", "rep", "repeat", "trial"}
_LAUNCH_WORDS = {"exp", "experiment", "job", "train", "try", "attempt", "model", "test"}
_SETTING_WORDS = re.compile(
    r"n?(layer|block|head|unit|filter|channel|epoch|step|shot|worker|gpu|env|agent|bit|dim|hop)s?|"
    r"num|order|degree|topk|temp|temperature|ratio|factor|weight|"
    r"batch|bs|size|width|depth|hidden|kernel|patch|rank|len|length|window|horizon|[dhklnv]|"
    r"lr|wd|alpha|beta|gamma|lambda|tau|eps|noise|dropout|scale|level|stage|phase|task|config|"
    r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
)
_FAVOURITE_SEEDS = {42, 123, 1234, 1337, 3407, 12345}
_SAYS_NOTHING = {"", *LOG_FOLDERS, "runs", "lightning_logs"}
_MAY_FOLLOW_SEED = {*_SAYS_NOTHING, *KERAS_FOLDERS, *_ALGORITHMS}


class Name(NamedTuple):
    """What a run's name says."""

    stem: str
    """The name without its seed, counters, dates and times."""
    seed: Optional[int]
    spells_seed: bool
    """Whether a word marks the seed, as in `seed3`, `s3` or `run3`."""
    launch: Tuple[str, ...]
    """Its counters, dates and times."""
    is_counted: bool
    """Whether a trainer has numbered it, as Lightning does with `version_3`."""
    loose_stem: str
    """The stem, also without a number that may or may not be a seed."""


class _Mark(NamedTuple):
    kind: str
    """The name of its group in `_MARK`."""
    text: str
    start: int
    stop: int
    word: str = ""
    """For a number, the word before it, in lower case."""
    gap: str = ""
    """For a number, the characters between that word and it."""


class _Reading:
    """One name, while its numbers are weighed against those of the other names."""

    def __init__(self, name: str, logged_seeds: AbstractSet[int], has_settings: bool) -> None:
        self.name = name
        self.logged_seeds = logged_seeds
        marks = [_mark(name, match) for match in _MARK.finditer(name) if match.lastgroup]
        letter = re.search(r"(?<![^/])[a-zA-Z](?![^/])", name)
        if has_settings and letter and not marks:  # Folders a, b and c count as 1, 2 and 3 do.
            marks = [_Mark("counter", letter.group(), *letter.span())]
        self.numbers = [mark for mark in marks if mark.kind == "number"]
        # Without a logged seed, a hash may well stand for the settings.
        kinds = ("seed", "stamp", "counter", "id" if logged_seeds else "")
        self.dropped = [mark for mark in marks if mark.kind in kinds]
        self.doubtful: List[_Mark] = []

    def has_seed(self) -> bool:
        return any(mark.kind == "seed" for mark in self.dropped)

    def drop(self, number: _Mark, kind: str) -> None:
        self.dropped = sorted([*self.dropped, number._replace(kind=kind)], key=lambda m: m.start)
        self.numbers.remove(number)

    def candidate(self) -> Optional[_Mark]:
        """The number that is most likely to be a seed or a counter."""
        for number in reversed(self.numbers):
            if number.word in _REPEAT_WORDS or _is_short_seed(number):
                return number
        last = self.numbers[-1] if self.numbers else None
        if last is None or "=" in last.gap or _SETTING_WORDS.fullmatch(last.word):
            return None
        later = [mark for mark in self.dropped if mark.start > last.start]
        if any(mark.kind == "seed" for mark in later):
            return None
        rest = _cut(self.name, later, last.stop).split("/")
        is_at_end = all(folder.strip(SEPARATORS) in _MAY_FOLLOW_SEED for folder in rest)
        return last if is_at_end or _is_whole_folder(last) else None

    def stem(self, also: Sequence[_Mark] = ()) -> str:
        return _tidied(_cut(self.name, sorted([*self.dropped, *also], key=lambda mark: mark.start)))

    def result(self) -> Name:
        seeds = [mark for mark in self.dropped if mark.kind == "seed"]
        stem = self.stem()
        return Name(
            stem=stem,
            seed=int(re.sub(r"\D", "", seeds[-1].text)) if seeds else None,
            spells_seed=any(self.name[mark.start].isalpha() for mark in seeds),
            launch=tuple(mark.text for mark in self.dropped if mark.kind != "seed"),
            is_counted=any(mark.kind == "counter" for mark in self.dropped),
            loose_stem=self.stem(self.doubtful) if self.doubtful else stem,
        )


def read_names(
    names: Sequence[str], logged_seeds: Sequence[AbstractSet[int]], have_settings: Sequence[bool]
) -> List[Name]:
    """Read the names together, since `a_1, a_2, a_3` are seeds and `a_32, a_64` are not."""
    readings = list(map(_Reading, names, logged_seeds, have_settings))
    _drop_logged_seeds(readings)
    _drop_counting_numbers(readings)
    return [reading.result() for reading in readings]


def _drop_logged_seeds(readings: List[_Reading]) -> None:
    """Drop the number that is the logged seed in all names of the same shape."""
    by_shape: Dict[Any, List[_Reading]] = {}
    for reading in readings:
        if reading.logged_seeds and reading.numbers and not reading.has_seed():
            shape = reading.stem(reading.numbers), len(reading.numbers)
            by_shape.setdefault(shape, []).append(reading)
    for (_, count), alike in by_shape.items():
        for place in reversed(range(count)):
            if all(_is_logged_seed(reading.numbers[place], reading) for reading in alike):
                for reading in alike:
                    reading.drop(reading.numbers[place], "seed")
                break


def _is_logged_seed(number: _Mark, reading: _Reading) -> bool:
    names_setting = "=" in number.gap or _SETTING_WORDS.fullmatch(number.word)
    return int(number.text) in reading.logged_seeds and not names_setting


def _drop_counting_numbers(readings: List[_Reading]) -> None:
    """Weigh each name's candidate beside those of the names that differ only in it."""
    families: Dict[str, List[Tuple[_Reading, _Mark]]] = {}
    for reading in readings:
        number = reading.candidate()
        if number is not None:
            families.setdefault(reading.stem([number]), []).append((reading, number))
    values = {stem: {int(mark.text) for _, mark in family} for stem, family in families.items()}
    seeds = {value for each in values.values() if _look_like_seeds(each) for value in each}
    for stem, family in families.items():
        # One setting may lack some of the seeds that the others have.
        are_counting = values[stem] <= seeds
        are_sizes = _look_like_sizes(values[stem])
        for reading, number in family:
            kind = _kind_of(number, reading, are_counting, are_sizes)
            if kind:
                reading.drop(number, kind)
            elif number.gap or not number.word or _is_short_seed(number):
                reading.doubtful = [number]


def _kind_of(number: _Mark, reading: _Reading, are_counting: bool, are_sizes: bool) -> str:
    """Whether a candidate is a "seed" or a "counter". If it may be a setting, return ""."""
    if _is_short_seed(number):
        return "" if are_sizes or reading.has_seed() or reading.logged_seeds else "seed"
    has_seed = reading.has_seed() or bool(reading.logged_seeds)
    if number.word in _REPEAT_WORDS:
        return "counter" if has_seed else "seed"
    if number.word in _LAUNCH_WORDS:
        return "counter" if are_counting or number.word == "job" else ""
    if number.word and not number.gap:  # It is part of a word, as in td3.
        return ""
    if has_seed:
        stands_alone = not number.word or _is_whole_folder(number)
        return "counter" if are_counting or (stands_alone and not are_sizes) else ""
    return "seed" if are_counting else ""


def _look_like_seeds(numbers: Set[int]) -> bool:
    """Whether they count up from where people start, or include a favourite seed."""
    first = min(numbers)
    if numbers & _FAVOURITE_SEEDS or len(numbers) == 1:
        return bool(numbers & _FAVOURITE_SEEDS) or first < 10
    missing = max(numbers) - first + 1 - len(numbers)
    if _look_like_sizes(numbers):
        return False
    if first <= 1:
        return missing < len(numbers) / 2
    return missing == 0 and len(numbers) > 2 and (first <= 100 or first in (1000, 10000))


def _look_like_sizes(numbers: Set[int]) -> bool:
    """Whether they are all like 1, 2, 4 and 8, or like a vision model's 14, 16 and 224."""
    are_powers = all(number and number & (number - 1) == 0 for number in numbers)
    are_multiples = all(number >= 14 and (number % 16 == 0 or number == 14) for number in numbers)
    return are_multiples or (are_powers and len(numbers) > 1 and numbers != {1, 2})


def _is_short_seed(number: _Mark) -> bool:
    return number.word == "s" and not number.gap


def _is_whole_folder(number: _Mark) -> bool:
    return number.gap == "/" or number.start == 0


def _mark(name: str, match: Any) -> _Mark:
    mark = _Mark(match.lastgroup, match.group(), *match.span())
    before = _WORD_BEFORE.search(name, max(mark.start - 16, 0), mark.start)
    if mark.kind != "number" or before is None:
        return mark
    word, gap = before.groups()
    mark = mark._replace(word=word.lower(), gap=gap)
    takes_word = mark.word in _REPEAT_WORDS or _is_short_seed(mark)
    return mark._replace(start=before.start()) if takes_word else mark


@functools.lru_cache(maxsize=1024)  # The runs of a sweep share few stems.
def _tidied(path: str) -> str:
    """The path without the folders that say nothing. Spinning Up's `ppo/ppo_s0` becomes `ppo`."""
    folders = [folder.strip(SEPARATORS) for folder in path.split("/")]
    while folders and folders[-1] in _SAYS_NOTHING and (len(folders) > 1 or folders == ["tb"]):
        folders.pop()
    return "/".join(f for f, above in zip(folders, ["", *folders]) if f and f != above)


def _cut(name: str, marks: Sequence[_Mark], start: int = 0) -> str:
    """The name from `start` on, without the marks and the separators before them."""
    pieces = []
    for mark in marks:
        pieces.append(name[start : mark.start].rstrip(SEPARATORS.replace("/", "")))
        start = mark.stop
    return "".join([*pieces, name[start:]])
