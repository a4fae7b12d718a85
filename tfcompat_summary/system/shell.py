"""Commands that we advise users to type, in a form that works as it is printed."""

import os
import shlex
import shutil
import sys
import sysconfig


def quoted(path: str) -> str:
    return f'"{path}"' if os.name == "nt" else shlex.quote(path)


def program(name: str) -> str:
    """Return a program's name, or its path if it is in our environment but not on PATH."""
    ours = shutil.which(name, path=sysconfig.get_path("scripts"))
    return quoted(ours) if ours and not shutil.which(name) else name


def pip_command(packages: str) -> str:
    return f"{quoted(sys.executable)} -m pip install {packages}"


def tensorboard_command(folder: str) -> str:
    return f"{program('tensorboard')} --logdir {quoted(folder)}"
