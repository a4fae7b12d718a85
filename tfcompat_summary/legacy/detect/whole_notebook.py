"""A notebook as one program: which one a kernel runs, and the packages that it installs."""

import os
import re
import shlex
from typing import Iterator, List, NamedTuple, Optional

from . import notebooks

KERNEL_MODULE = "ipykernel_launcher"
SESSION_VARIABLE = "JPY_SESSION_NAME"
"""In this variable, Jupyter tells a kernel the path of its notebook."""
COMMAND_LINE = r"(?m)^(?P<indent>[ \t]*)(?:[!%][ \t]*|\A(?=pip .*\s*\Z))(?P<command>(?:.*\\\n)*.*)"
"""A line for the shell or for IPython. Alone in a cell, `pip` needs no sign."""

_PIP = r"(?:sudo\s+)?(?:\S+\s+-m\s+)?pip[\d.]*((?:\s+-\S+)*\s+(?:un)?install\s.*)"
_COLABS_CHOICE = r"tensorflow_version\s+([12])"
# Colab kept only the last release of TensorFlow 1.
_COLABS_TENSORFLOWS = {"1": "tensorflow==1.15.*", "2": "tensorflow>=2"}
# A cell with one of these needs a package that it does not import.
_UNNAMED_PACKAGES = {
    r"(?m)^\s*%(matplotlib|pylab)\b": "matplotlib",
    r"(?m)^\s*%(re)?load_ext\s+tensorboard\b": "tensorboard",
    r"\btqdm[._]notebook\b": "ipywidgets",
}
_OPTIONS_WITH_VALUE = {
    *("-c", "--constraint", "-e", "--editable", "-f", "--find-links", "-i", "--index-url"),
    *("-r", "--requirement", "-t", "--target", "--extra-index-url", "--no-binary"),
    *("--only-binary", "--prefix", "--progress-bar", "--trusted-host", "--upgrade-strategy"),
}


class PipCall(NamedTuple):
    verb: str
    """Either "install" or "uninstall"."""
    options: List[str]
    packages: List[str]
    rest: str
    """What follows for the shell, such as `> /dev/null`."""


def is_notebook(path: str) -> bool:
    return path.lower().endswith(notebooks.ENDING)


def of_this_kernel() -> Optional[str]:
    path = os.environ.get(SESSION_VARIABLE, "")
    return path if is_notebook(path) and os.path.isfile(path) else None


def requirements_of(path: str) -> Iterator[str]:
    """What its `pip install` lines name or its displays need, and its TensorFlow in Colab."""
    for text in (cell.text for cell in notebooks.read(path).cells):
        yield from (name for sign, name in _UNNAMED_PACKAGES.items() if re.search(sign, text))
        for _, line in re.findall(COMMAND_LINE, text):
            choice = re.match(_COLABS_CHOICE, line)
            if choice:
                yield _COLABS_TENSORFLOWS[choice.group(1)]
            call = pip_call(line)
            if call and call.verb == "install":
                yield from call.packages


def pip_call(shell_line: str) -> Optional[PipCall]:
    """Take apart a line that starts with `pip install` or `pip uninstall`, in any spelling."""
    match = re.match(_PIP, shell_line.replace("\\\n", " ").strip())
    if match is None:
        return None
    # People type `keras>=2` without quotes, so only a sign after a space ends pip's own words.
    own, *rest = re.split(r"(\s\d?[>|#&]|;(?!\s*\w+\s*[<>=!]))", match.group(1), maxsplit=1)
    try:
        words = shlex.split(own)
    except ValueError:
        return None
    verb = next(word for word in words if not word.startswith("-"))
    words.remove(verb)
    call = PipCall(verb, options=[], packages=[], rest="".join(rest))
    for before, word in zip(["", *words], words):
        is_option = word.startswith("-") or before in _OPTIONS_WITH_VALUE
        (call.options if is_option else call.packages).append(word)
    return call
