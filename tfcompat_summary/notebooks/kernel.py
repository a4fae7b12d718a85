"""A Jupyter kernel that starts through `run`, and so is patched for the notebook that it serves."""

import json
import os
import re
import tempfile
from pathlib import Path
from typing import Dict, List, NamedTuple

from ..environment.optional import require
from ..legacy.detect.whole_notebook import KERNEL_MODULE
from . import colab

_OUR_MARK = "tfcompat_summary"


class Kernel(NamedTuple):
    python: str
    run_command: List[str]
    """The words of `tfcompat-summary run` in the kernel's environment, with its options."""
    variables: Dict[str, str]
    """Those that Jupyter has to set. It replaces `${NAME}` in them."""

    def write_spec(self, folder: Path, title: str) -> None:
        start = ["-m", KERNEL_MODULE, "-f", "{connection_file}", colab.ARGUMENT]
        spec = {
            "argv": [*self.run_command, *start],
            "display_name": title,
            "language": "python",
            "env": self.variables,
            "metadata": {_OUR_MARK: True},
        }
        folder.mkdir()
        (folder / "kernel.json").write_text(json.dumps(spec, indent=1), "utf-8")


def check_name(name: str) -> None:
    """Raise unless a kernel of ours may be registered under this name."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", name):
        raise ValueError(f"{name!r} is no name for a kernel; use letters, digits and . _ -")
    specs = require("jupyter_client.kernelspec").KernelSpecManager().get_all_specs()
    existing = specs.get(name.lower())
    if existing and _OUR_MARK not in existing["spec"]["metadata"]:
        raise ValueError(
            f"there is a kernel {name} in {existing['resource_dir']}; choose another name"
        )


def register(kernel: Kernel, name: str, title: str) -> str:
    """Add it to the user's kernels, and return its folder."""
    manager = require("jupyter_client.kernelspec").KernelSpecManager()
    with tempfile.TemporaryDirectory() as drafts:
        draft = Path(drafts, name)
        kernel.write_spec(draft, title)
        return str(manager.install_kernel_spec(os.fspath(draft), user=True))
