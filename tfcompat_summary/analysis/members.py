"""What is known of each run: its settings, its seed, and the panel that it belongs to."""

import functools
import posixpath
import re
from typing import Any, Dict, List, NamedTuple, Optional, Sequence, Set, Tuple

from .curves import Curve
from .hparams import Hparams, differing, show
from .names import SPELLED_SEED, Name, read_names

# These patterns are for keys as `_plain` spells them.
_SEED_KEY = re.compile(
    r"(?!(.*_)?(n|num)_seed)(.*_)?"
    r"((random|rng|manual)?seed(_(everything|value|val|id|idx|number|num))?|random_state)"
)
# These say where or when a run was made, and not what it did.
_BOOKKEEPING_KEY = re.compile(
    r"(.*_)?((run|job|trial|slurm|wandb)_?(id|idx|index|number|num)|uuid|timestamp|start_time|"
    r"host(_?name)?|pid|port|device|(gpu|cuda|device)_(id|idx|index)|local_rank|"
    r"verbose|disable_tqdm|report_to|capture_video|wandb_(project(_name)?|entity|mode))|gpu"
)
# These hold a name that the user gave the run. It is read as its folder's name is.
_NAME_KEY = re.compile(
    r"(?!.*data)"  # The folder of the data is a setting.
    r"(.*_)?((run|exp|experiment|job|trial|log|logger|save|wandb)_?name|(exp|experiment)_?id|"
    r"(log|logs|logging|out|output|save|run|exp|results?|work|root|tb|tensorboard)_?"
    r"(dir|path|folder)|(checkpoints?|ckpt)_?(dir|folder)|hub_model_id|tensorboard_log)|name|date"
)


class Member(NamedTuple):
    """A run that is about to be grouped."""

    curve: Curve
    path: str
    """The run's name, without the text that its panel stands for."""
    name: Name
    panel: str
    settings: Hparams
    """Its values of the keys that tell experiments apart. Names have lost their seeds."""
    logged_seed: Tuple[Optional[int], ...]
    """Its value of each key that holds a seed; empty if it has none."""

    @property
    def seed(self) -> Optional[Tuple[Optional[int], ...]]:
        """All that is known of its seed, or None if nothing is."""
        is_known = self.logged_seed or self.name.seed is not None
        return (*self.logged_seed, self.name.seed) if is_known else None

    @property
    def settings_but_names(self) -> Hparams:
        """Its settings, without those like `exp_name` that may only be labels."""
        return {key: value for key, value in self.settings.items() if not _is_name_key(key)}


def describe(curves: List[Curve], panels: List[str]) -> Tuple[List[Member], List[str]]:
    """A member for each curve, and the keys that differ between runs but are set aside."""
    sets = [curve.hparams for curve in curves if curve.hparams]
    seed_keys = _seed_keys(sets)
    logged = [_logged_seed(curve.hparams, seed_keys) for curve in curves]
    seeds = [{number for number in each if number is not None} for each in logged]
    paths = [_without(panel, curve.path) for curve, panel in zip(curves, panels)]
    names = read_names(paths, seeds, [bool(curve.hparams) for curve in curves])

    keys = differing(sets)
    columns: Dict[str, List[Any]] = {}
    for key in keys:
        if key not in seed_keys and not _BOOKKEEPING_KEY.fullmatch(_plain(key)):
            values = _without_seeds(key, curves, panels, seeds)
            if len({show(value) for value, curve in zip(values, curves) if curve.hparams}) > 1:
                columns[key] = values
    members = []
    for index, curve in enumerate(curves):
        settings = {key: values[index] for key, values in columns.items() if curve.hparams}
        members.append(
            Member(curve, paths[index], names[index], panels[index], settings, logged[index])
        )
    return members, [key for key in keys if key not in columns]


@functools.lru_cache(maxsize=1024)
def _is_name_key(key: str) -> bool:
    return _NAME_KEY.fullmatch(_plain(key)) is not None


def is_seed_key(key: str) -> bool:
    return _SEED_KEY.fullmatch(_plain(key)) is not None


def _plain(key: str) -> str:
    """A key in lower case and with underscores: `agent/randomSeed` is `agent_random_seed`."""
    return re.sub(r"[-/. ]|(?<=[a-z])(?=[A-Z])", "_", key).lower().strip("_")


def _seed_keys(sets: List[Hparams]) -> List[str]:
    """The keys that are named like a seed, and hold nothing but whole numbers."""
    named = filter(is_seed_key, sorted({key for hparams in sets for key in hparams}))
    return [
        key
        for key in named
        if all(re.fullmatch(r"-?\d+|None", show(hparams.get(key))) for hparams in sets)
    ]


def _logged_seed(hparams: Hparams, keys: Sequence[str]) -> Tuple[Optional[int], ...]:
    """A negative seed counts as none, since programs take it to mean a random one."""
    texts = [show(hparams.get(key)) for key in keys]
    numbers = tuple(int(text) if text.isdigit() else None for text in texts)
    return numbers if any(number is not None for number in numbers) else ()


def _without_seeds(
    key: str, curves: List[Curve], panels: List[str], seeds: List[Set[int]]
) -> List[Any]:
    """Each run's value of a key, without the seed that a text such as `ppo_seed1` may hold."""
    values = [curve.hparams.get(key) for curve in curves]
    if not _is_name_key(key):
        return [re.sub(SPELLED_SEED, "seed", v) if isinstance(v, str) else v for v in values]
    texts = [_without(panel, show(v).replace("\\", "/")) for v, panel in zip(values, panels)]
    # Only the last folder counts, since those above it differ from machine to machine.
    names = read_names(texts, seeds, [False] * len(texts))
    return [posixpath.basename(name.stem) for name in names]


def _without(panel: str, text: str) -> str:
    if not panel:
        return text
    return re.sub(rf"[-_., ]*(?<![^\W_]){re.escape(panel)}(?![^\W_])", "", text)
