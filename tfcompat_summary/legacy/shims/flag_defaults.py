"""Until TensorFlow 1.4, a flag's default kept its type: `DEFINE_float("size", 20, "")` gave 20."""

import datetime
import functools
import sys
from typing import Any, Callable

from ..engine.journal import Journal

_DAY_OF_1_5 = datetime.date(2018, 1, 26)


def keep_types(flags: Any, journal: Journal) -> None:
    if hasattr(flags, "disclaim_key_flags"):  # Else these are the flags of 1.4.
        flags.disclaim_key_flags()  # absl then takes a flag to be from the module that calls us.
        journal.set(flags, "DEFINE_float", _keeping(int, flags.DEFINE_float, flags.FLAGS))
        journal.set(flags, "DEFINE_integer", _keeping(float, flags.DEFINE_integer, flags.FLAGS))


def _keeping(other_type: type, define: Callable[..., Any], values: Any) -> Callable[..., Any]:
    @functools.wraps(define)
    def define_flag(*args: Any, **keywords: Any) -> Any:
        file = sys._getframe(1).f_code.co_filename
        is_other = len(args) > 1 and type(args[1]) is other_type
        # absl refuses such a float. It converts such an integer, and later code may count on that.
        if not is_other or (other_type is int and not _is_before_1_5(file)):
            return define(*args, **keywords)
        holder = define(args[0], None, *args[2:], **keywords)
        flag = keywords.get("flag_values", values)[args[0]]
        flag.default = flag.value = args[1]
        return holder

    return define_flag


@functools.lru_cache(maxsize=None)
def _is_before_1_5(file: str) -> bool:
    from ..detect.git_dates import last_commit

    change = last_commit([file])
    return change is not None and change.day < _DAY_OF_1_5
