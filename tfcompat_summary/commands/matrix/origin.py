"""Where this package was installed from, so that a CI job can install it from there too."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Optional
from urllib.parse import urlparse

from ..._version import __version__
from ...errors import warn
from ...venvs import own_package

_WITH_EXTRA = f"{own_package.NAME}[matrix]"


def requirement() -> str:
    """Return what to give `pip install`, from the record that installers leave (PEP 610)."""
    try:
        record = json.loads((own_package.metadata_folder() / "direct_url.json").read_bytes())
    except FileNotFoundError:
        warn(
            f"no URL is recorded for {own_package.NAME}, so the job installs it by name; "
            "unless it came from your own index, put its git URL in that line"
        )
        return f"{_WITH_EXTRA}=={__version__}"
    url, vcs = record["url"], record.get("vcs_info")
    if vcs:
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    elif url.startswith("file:"):
        path = _path_of(url)
        if Path.cwd() in [path, *path.parents]:
            return f"./{path.relative_to(Path.cwd()).as_posix()}[matrix]"
        url = _upstream_of(path) or url
    if re.match(r"(\w+\+)?file:", url):
        warn(
            f"{own_package.NAME} came from {url}, which only this machine has; "
            "for CI, put its git URL in that line"
        )
    subdirectory = record.get("subdirectory")
    return f"{_WITH_EXTRA} @ {url}" + (f"#subdirectory={subdirectory}" if subdirectory else "")


def _path_of(url: str) -> Path:
    from urllib.request import url2pathname

    return Path(url2pathname(urlparse(url).path))


def _upstream_of(folder: Path) -> Optional[str]:
    """Return the URL of a clone's commit, if it was cloned from another machine."""

    def git(*words: str) -> str:
        output = subprocess.check_output(["git", *words], cwd=folder, stderr=subprocess.DEVNULL)
        return os.fsdecode(output).strip()

    if not (folder / ".git").exists():
        return None
    try:
        remote, commit = git("config", "remote.origin.url"), git("rev-parse", "HEAD")
        is_pushed = git("branch", "--remotes", "--contains", commit)
    except (OSError, subprocess.CalledProcessError):
        return None
    # A runner has no SSH key, and a password must not end up in a file that is committed.
    over_ssh = re.fullmatch(r"(?:ssh://)?\w+@([^/:]+)(?::\d+/|[:/])(.+)", remote)
    url = "https://{}/{}".format(*over_ssh.groups()) if over_ssh else remote
    url = re.sub(r"//[^/]*@", "//", url)
    if not url.startswith(("http://", "https://")):
        return None
    if not is_pushed:
        warn(f"the job installs commit {commit} of {url}; push it from {folder} first")
    return f"git+{url}@{commit}"
