"""Commands that we advise users to type."""

import os
import shlex


def quoted(path: str) -> str:
    """`path` as it must be typed into a shell."""
    return f'"{path}"' if os.name == "nt" else shlex.quote(path)


def tensorboard_command(folder: str) -> str:
    return f"tensorboard --logdir {quoted(folder)}"
