"""A notebook's `!pip` lines may add packages, but never change or remove those that are there.

They were written for a Colab machine that was thrown away after each use. Here they would replace
the TensorFlow of the user's environment, or of one that other programs share.
"""

import functools
import json
import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import Callable, Dict, Optional

from packaging.requirements import InvalidRequirement, Requirement

from ..environment.detect import is_tensorflow
from ..environment.well_known import TENSORFLOW_NAMES, canonical
from ..legacy.detect import whole_notebook
from ..system.shell import quoted

_FILE_OPTIONS = ("-r", "-e", "--requirement", "--editable")


class PipLines:
    def __init__(self, python: str, note: Callable[[str], None]) -> None:
        self._python = python
        self._note = note
        self._installed = functools.lru_cache(maxsize=None)(self._list_installed)

    def constraints(self, folder: Path) -> Dict[str, str]:
        """Return the variable that holds every call of pip to the installed versions."""
        path = folder / "installed.txt"
        path.write_text("".join(f"{n}=={v}\n" for n, v in self._installed().items()), "utf-8")
        return {"PIP_CONSTRAINT": f"{os.environ.get('PIP_CONSTRAINT', '')} {path.as_uri()}".strip()}

    def rewritten(self, cell: str) -> str:
        """Return a cell whose lines call the kernel's own pip, for what is missing."""
        return re.sub(whole_notebook.COMMAND_LINE, self._rewritten_line, cell)

    def _rewritten_line(self, line: "re.Match[str]") -> str:
        call = whole_notebook.pip_call(line.group("command"))
        if call is None:
            return line.group()
        start = f"{line.group('indent')}!"
        if call.verb == "uninstall":
            self._note(f"{' '.join(call.packages)} stays, though the notebook uninstalls it")
            return f"{start}cd .{call.rest}"  # This does nothing, in every shell.
        missing = [package for package in call.packages if self._is_missing(package)]
        if not (missing or any(option.startswith(_FILE_OPTIONS) for option in call.options)):
            return f"{start}cd .{call.rest}"
        words = " ".join(map(_for_shell, [*call.options, *missing]))
        return f"{start}{quoted(self._python)} -m pip install {words}{call.rest}"

    def _is_missing(self, package: str) -> bool:
        try:
            requirement = Requirement(package)
        except InvalidRequirement:  # It is a path, a URL or one of the notebook's variables.
            return True
        version = self._version_of(requirement.name)
        if version and not requirement.specifier.contains(version, prereleases=True):
            self._note(
                f"{requirement.name} {version} stays, though the notebook asks for {package}"
            )
        return version is None or bool(requirement.extras and not requirement.specifier)

    def _version_of(self, name: str) -> Optional[str]:
        return self._installed().get("tensorflow" if is_tensorflow(name) else canonical(name))

    def _list_installed(self) -> Dict[str, str]:
        """TensorFlow counts under each of its names, since they overwrite each other's files."""
        command = [
            self._python,
            "-m",
            "pip",
            "list",
            "--format=json",
            "--disable-pip-version-check",
        ]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        listed = json.loads(done.stdout) if done.returncode == 0 else []  # pip may be missing.
        versions = {canonical(each["name"]): each["version"] for each in listed}
        for name in list(filter(is_tensorflow, versions)):
            versions.update(dict.fromkeys(TENSORFLOW_NAMES, versions[name]))
        return versions


def _for_shell(word: str) -> str:
    """A `{variable}` may stand for several words, and the shell has to see `*` and `~`."""
    return shlex.quote(word) if re.search(r"[\s<>;&|()'\"]", word) else word
