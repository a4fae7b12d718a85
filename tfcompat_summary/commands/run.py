"""Run a program that was written for an older TensorFlow or Keras, unedited.

It reads the program, and gives it graph mode and the Keras of its day if it needs them. The patch
reaches every Python process that the program starts. With --tf auto, it runs on the TensorFlow and
the packages of its own day instead.

Example: tfcompat-summary run train.py --epochs 3
"""

import argparse
import functools
import os
import signal
import sys
from typing import TYPE_CHECKING, Dict, List, Optional

from ..legacy.catalogue import KERAS_2, KERAS_2_2, KERAS_2_11, V1
from ..legacy.catalogue import options as keras_options
from ..legacy.engine import startup
from .common import notebooks, originals, real_tensorflow
from .common.output import complain

if TYPE_CHECKING:
    from ..legacy.detect.era import Decision

_CHOICES = {
    KERAS_2_2: "graph mode and Keras 2.2 are on, because {} (--keras chooses)",
    V1: "graph mode and Keras 2 are on, because {} (--no-v1 turns graph mode off)",
    KERAS_2: "Keras 2 is on, with the optimizers of TensorFlow 2.10, because {} (--keras chooses)",
    KERAS_2_11: "Keras 2 is on, because {} (--keras chooses)",
    None: "graph mode stays off: {} (--v1 turns it on)",
}
_ESTIMATORS_DEFAULTS = (
    "{}, which gets the defaults of TensorFlow 2; if the program was written for TensorFlow 1, "
    "--v1 makes it train as it did"
)
_LEFT_AS_IT_IS = (
    "the program may train differently on this Keras, because {}; "
    "`tfcompat-summary fetch` gets the one of its day"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] (SCRIPT | NOTEBOOK | -m MODULE | -- COMMAND) [ARGS]"
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--v1", action="store_true", help="turn on graph mode and Keras 2 in any case"
    )
    mode.add_argument("--no-v1", action="store_true", help="never turn on graph mode")
    add = parser.add_argument
    add(
        "--keras",
        choices=list(keras_options.BY_KERAS_VERSION),
        help="the Keras that the program was written for; 2.2 turns on graph mode",
    )
    add("--replace-logger", action="store_true", help="use our logger as baselines.logger")
    add("--replace-writers", action="store_true", help="use our writer as tensorboardX and torch's")
    add("-m", action="store_true", help="run a module, as python -m does")
    add("program", nargs=argparse.REMAINDER, metavar="ARGS", help="passed on as they are")
    real_tensorflow.add_run_options(parser)
    notebooks.add_options(parser)


def run(args: argparse.Namespace) -> int:
    real_tensorflow.refuse_stray_options(args)
    if args.print_requirements:
        real_tensorflow.print_requirements(args, args.program and _command(args.program, args.m))
        return 0
    if notebooks.are_meant(args):
        return notebooks.run(args)
    command = _command(args.program, args.m)
    option = _decide(args, command)
    options = list(keras_options.with_implied(option))
    options += ["replace_logger"] * args.replace_logger
    options += ["replace_writers"] * args.replace_writers
    withdrawn = [*keras_options.ruled_out_by(option), *[V1, KERAS_2_2] * args.no_v1]
    patched = functools.partial(startup.environment, options, withdrawn)
    command, environment = real_tensorflow.enter(args, command, patched)
    try:
        return _replace_process(command, environment)
    except OSError as error:
        complain("error", f"cannot run {command[0]}: {error.strerror}")
        return 127 if isinstance(error, FileNotFoundError) else 126  # As a shell does.


def _decide(args: argparse.Namespace, command: List[str]) -> Optional[str]:
    """Return the option of the patch that the program gets, and fetch the originals for it."""
    v1: Optional[bool] = args.v1 if args.v1 or args.no_v1 else None
    keras = keras_options.for_keras(args.keras, v1)
    if args.tf is not None:  # The TensorFlow that is installed here says nothing about that one.
        return V1 if v1 else None
    from ..legacy.detect.era import decide

    keras_options.refuse_if_not_installed(keras)
    decision = decide(command, v1, keras)
    originals.provide_for(decision)
    return _settle(decision).option


def _settle(wanted: "Decision") -> "Decision":
    """Make do with the originals that are here, and tell the user what is turned on."""
    from ..legacy.detect.verdict import within_means

    decision = within_means(wanted)
    if wanted.option and not decision.option:
        complain("warning", _LEFT_AS_IT_IS.format(decision.reason))
    elif decision.reason:
        complain("note", _CHOICES[decision.option].format(decision.reason))
    if decision.doubt:
        complain("note", _ESTIMATORS_DEFAULTS.format(decision.doubt))
    return decision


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
