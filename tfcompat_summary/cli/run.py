"""Run a program with TensorFlow 1's summary API restored.

The patch reaches every Python process that the program starts.

Example: tfcompat-summary run train.py --epochs 3
"""

import argparse
import os
import signal
import sys
from typing import Dict, List

from ..patching import startup
from .output import complain

_OPTIONS = ("v1", "replace_logger")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--v1] [--replace-logger] (SCRIPT | -m MODULE | -- COMMAND) [ARGS]"
    add = parser.add_argument
    add("--v1", action="store_true", help="make tensorflow behave as tf.compat.v1, for tf.Session")
    add("--replace-logger", action="store_true", help="use our logger as baselines.logger")
    add("-m", action="store_true", help="run a module, as python -m does")
    add("program", nargs=argparse.REMAINDER, metavar="ARGS", help="passed on as they are")


def run(args: argparse.Namespace) -> int:
    command = _command(args.program, args.m)
    environment = startup.environment(name for name in _OPTIONS if getattr(args, name))
    try:
        return _become(command, environment)
    except OSError as error:
        complain("error", f"cannot run {command[0]}: {error.strerror}")
        return 127 if isinstance(error, FileNotFoundError) else 126  # As a shell does.


def _command(words: List[str], is_module: bool) -> List[str]:
    is_command = words[:1] == ["--"]
    words = words[1:] if is_command else words
    if not words:
        raise ValueError("run needs a script, -m and a module, or -- and a command")
    if is_module:
        return [sys.executable, "-m", *words]
    if is_command:
        return words
    if words[0] != "-" and not os.path.exists(words[0]):
        raise ValueError(f"there is no script {words[0]}; to run a command, put -- before it")
    return [sys.executable, *words]


def _become(command: List[str], environment: Dict[str, str]) -> int:
    """Replace this process, so that nothing stands between the program and its caller."""
    if sys.platform == "win32":  # There, exec returns to the caller at once.
        import shutil
        import subprocess

        signal.signal(signal.SIGINT, lambda *_: None)  # The console sends it to the child too.
        # Windows would look beside this Python before PATH, and so leave a virtual environment.
        program = shutil.which(command[0]) or command[0]
        return subprocess.call([program, *command[1:]], env=environment)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and that is inherited.
        signal.signal(number, signal.SIG_DFL)
    return os.execvpe(command[0], command, environment)
