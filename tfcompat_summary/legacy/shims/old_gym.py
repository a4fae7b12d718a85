"""`gym.make` for programs that were written before gym 0.26."""

import functools
import sys
from typing import Any, Dict, List, Optional, Tuple

from ...environment import releases
from ...environment.optional import is_installed_file, require
from ..detect import askers
from ..engine.journal import Journal
from .rewriting import has_old_option


def adapt(gym: Any, journal: Journal) -> None:
    if not releases.is_at_least("gym", "0.26"):
        return
    make = gym.make

    @functools.wraps(make)
    def make_for_caller(*args: Any, **keywords: Any) -> Any:
        from ..detect.gym_age import gets_old_environments

        entry = askers.entry_file()
        is_own_call = not is_installed_file(sys._getframe(1).f_code.co_filename)
        if entry and is_own_call and gets_old_environments(entry, has_old_option()):
            # The checker looks up names that numpy 2 has lost.
            return OldEnvironment(make(*args, **{"disable_env_checker": True, **keywords}))
        return make(*args, **keywords)

    journal.set(gym, "make", make_for_caller)


class OldEnvironment:
    """One of today's environments, with the old calls. All else is read from it and set on it."""

    def __init__(self, todays: Any) -> None:
        vars(self)["_todays"] = todays

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_todays":  # As while it is being copied.
            raise AttributeError(name)
        value = getattr(self._todays, name)
        return OldEnvironment(value) if name in ("env", "unwrapped") else value

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._todays, name, value)

    def __repr__(self) -> str:
        return repr(self._todays)

    def __enter__(self) -> "OldEnvironment":
        return self

    def __exit__(self, *error: Any) -> None:
        self._todays.close()

    def seed(self, seed: Optional[int] = None) -> List[int]:
        inner = self._todays.unwrapped
        if hasattr(inner, "seed"):  # The program has registered an environment of its own.
            return inner.seed(seed)  # type: ignore[no-any-return]
        whole = None if seed is None else int(seed)
        inner.np_random, seed = require("gym.utils.seeding").np_random(whole)
        return [seed]

    def reset(self, **keywords: Any) -> Any:
        result = self._todays.reset(**keywords)
        has_info = isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)
        return result[0] if has_info else result

    def step(self, action: Any) -> Tuple[Any, float, bool, Dict[str, Any]]:
        result = self._todays.step(action)
        if len(result) == 4:
            return result  # type: ignore[no-any-return]
        observation, reward, is_over, is_cut_off, info = result
        if is_cut_off:
            info["TimeLimit.truncated"] = not is_over
        return observation, reward, is_over or is_cut_off, info

    def render(self, mode: str = "human") -> Any:
        inner = self._todays.unwrapped
        inner.render_mode = mode
        try:
            return inner.render()
        finally:
            inner.render_mode = None  # With "human", every step would draw itself.
