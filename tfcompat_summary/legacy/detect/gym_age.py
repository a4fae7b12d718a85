"""Whether a program is to get the environments of gym before 0.26."""

import re

from ...environment import releases
from ..catalogue.gym import OLD_STEP, TODAYS_CALLS
from . import askers, old_code


def gets_old_environments(entry: str, has_old_option: bool) -> bool:
    """True for an old program that would fail at its first `step` on today's gym."""
    if not releases.is_at_least("gym", "0.26"):
        return False
    text = "\n".join(askers.program().skim(file).text for file in old_code.own_files(entry))
    code = re.sub(r"#.*", "", text)
    is_for_old_gym = re.search(OLD_STEP, code) and not re.search(TODAYS_CALLS, code)
    return bool(is_for_old_gym) and (has_old_option or old_code.is_old_program(entry))
