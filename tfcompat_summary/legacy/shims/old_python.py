"""What Python 3.6 had, and the calls that it took."""

import inspect
import math
import sys
import time
from functools import partial
from typing import Any, List, NamedTuple, Optional, Tuple

clock = time.perf_counter if sys.platform == "win32" else time.process_time


class ArgSpec(NamedTuple):
    args: List[str]
    varargs: Optional[str]
    keywords: Optional[str]
    defaults: Optional[Tuple[Any, ...]]


def getargspec(func: Any) -> ArgSpec:
    spec = inspect.getfullargspec(func)
    if spec.kwonlyargs or spec.annotations:
        raise ValueError("getargspec cannot describe annotations or keyword-only parameters")
    return ArgSpec(spec.args, spec.varargs, spec.varkw, spec.defaults)


def gcd(a: Any, b: Any) -> Any:
    """Unlike `math.gcd`, it takes floats and fractions, and the result has the sign of `b`."""
    if type(a) is int and type(b) is int:
        return -math.gcd(a, b) if (b or a) < 0 else math.gcd(a, b)
    return gcd(b, a % b) if b else a


def is_alive(thread: Any) -> Any:
    return thread.is_alive


def with_a_tuple(call: "partial[Any]") -> "partial[Any]":
    population, *others = call.args
    return partial(call.func, tuple(population), *others, **call.keywords)


def with_whole_numbers(call: "partial[Any]") -> "partial[Any]":
    numbers = (int(number) if number == int(number) else number for number in call.args)
    return partial(call.func, *numbers, **call.keywords)
