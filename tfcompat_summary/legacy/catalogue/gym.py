"""gym 0.26 changed what `reset` and `step` return, and how an environment is seeded and shown."""

from ..engine.rows import Hook
from . import SHIMS

HOOKS = [Hook("gym", f"{SHIMS}.old_gym:adapt")]

# A line that takes four values from a step.
OLD_STEP = r"(?m)^[ \t(]*[\w.\[\]]+(\s*,\s*[\w.\[\]]+){3}\)?\s*=\s*[\w.\[\]]*env\w*\.step\("
# A program with one of these knows today's calls, or hands its environment to code that makes them.
TODAYS_CALLS = (
    r"(?m)^[ \t(]*[\w.\[\]]+(\s*,\s*[\w.\[\]]+){4}\)?\s*=.*\.step\("
    r"|\.(step|reset)\(.*\)\[|\.reset\(seed=|apply_api_compatibility|render_mode"
    r"|VecEnv|vec_env|gym\.vector|(Observation|Reward)Wrapper"
    r"|gym\.wrappers|from gym import .*wrappers|\btf_agents\b"
)
