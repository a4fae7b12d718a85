"""The default step, under the names that TensorFlow gives it."""

from typing import Any

from ..environment.quirks import not_converted
from ..writer import defaults
from ..writer.arguments import Step

__all__ = ["get_step", "set_step"]


@not_converted
def set_step(step: Step) -> None:
    """Set the step of this thread's calls that give none. A variable is read at each call."""
    defaults.set_step(step)


@not_converted
def get_step() -> Any:
    """This thread's default step, as it was given, or None."""
    return defaults.current.step
