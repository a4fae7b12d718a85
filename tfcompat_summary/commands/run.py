"""Run a program that was written for TensorFlow 1, unedited.

It reads the program, and turns on graph mode and Keras 2 if the program needs them. The patch
reaches every Python process that the program starts.

Example: tfcompat-summary run train.py --epochs 3
"""

import argparse
import os
import signal
import sys
from typing import Dict, List

from ..legacy.engine import startup
from .common import real_tensorflow
from .common.output import complain

_CHOICES = {
    "v1": "graph mode and Keras 2 are on, because {} (--no-v1 turns graph mode off)",
    "keras_2": "Keras 2 is on, because {} (--v1 adds graph mode)",
    None: "graph mode stays off: {} (--v1 turns it on)",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] (SCRIPT | -m MODULE | -- COMMAND) [ARGS]"
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--v1", action="store_true", help="turn on graph mode and Keras 2 in any case"
    )
    mode.add_argument("--no-v1", action="store_true", help="never turn on graph mode")
    add = parser.add_argument
    add("--replace-logger", action="store_true", help="use our logger as baselines.logger")
    add("--replace-writers", action="store_true", help="use our writer as tensorboardX and torch's")
    add("-m", action="store_true", help="run a module, as python -m does")
    add("program", nargs=argparse.REMAINDER, metavar="ARGS", help="passed on as they are")
    real_tensorflow.add_run_options(parser)


def run(args: argparse.Namespace) -> int:
    command = _command(args.program, args.m)
    options = ["v1"] * args.v1
    if not args.v1 and args.tf is None:
        options += _decided_options(command, may_use_v1=not args.no_v1)
    options += ["replace_logger"] * args.replace_logger
    options += ["replace_writers"] * args.replace_writers
    environment = startup.environment(options, withdrawn=["v1"] * args.no_v1)
    command, environment = real_tensorflow.enter(args, command, environment)
    try:
        return _replace_process(command, environment)
    except OSError as error:
        complain("error", f"cannot run {command[0]}: {error.strerror}")
        return 127 if isinstance(error, FileNotFoundError) else 126  # As a shell does.


def _decided_options(command: List[str], may_use_v1: bool) -> List[str]:
    from ..legacy.detect.era import decide

    option, reason = decide(command, may_use_v1)
    if reason:
        complain("note", _CHOICES[option].format(reason))
    return [option] if option else []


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


def _replace_process(command: List[str], environment: Dict[str, str]) -> int:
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
