"""When some source files were last changed, as git has recorded it."""

import datetime
import os
import subprocess
from typing import List, NamedTuple, Optional, Sequence

# A commit from before this day has a made-up date, as reproducible builds give it.
_EARLIEST = datetime.date(2005, 1, 1)
_TIMEOUT_SECONDS = 5


class LastChange(NamedTuple):
    day: datetime.date
    is_exact: bool
    """False if a shallow clone ends there. The files are then that old, or older."""


def last_change(files: Sequence[str], telling_lines: str) -> Optional[LastChange]:
    """None if git does not know: without a repository, or if the files are newer than its commits.

    Args:
        files: Absolute paths within one repository.
        telling_lines: A regular expression. An uncommitted edit makes a file new only if it touches
            such a line, since people change a path or a rate before they run an old program.
    """
    paths = sorted(set(map(os.path.realpath, files)))
    try:
        _git(paths, "ls-files", "--error-unmatch")
        is_edited = _git(paths, "diff-index", "--name-only", f"-G{telling_lines}", "HEAD")
    except (OSError, subprocess.SubprocessError):
        return None
    return None if is_edited else last_commit(paths)


def last_commit(files: Sequence[str]) -> Optional[LastChange]:
    """As `last_change`, but blind to uncommitted edits, and to files that git does not track."""
    paths = sorted(set(map(os.path.realpath, files)))
    try:
        # The author's date outlasts a rebase.
        seconds, *parents = _git(paths, "log", "-1", "--no-show-signature", "--format=%at %P")
        is_cut_off = not parents and "true" in _git(paths, "rev-parse", "--is-shallow-repository")
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    day = datetime.datetime.fromtimestamp(int(seconds), datetime.timezone.utc).date()
    return LastChange(day, is_exact=not is_cut_off) if day >= _EARLIEST else None


def _git(paths: List[str], *words: str) -> List[str]:
    output = subprocess.check_output(
        ["git", "--literal-pathspecs", *words, "--", *paths],
        cwd=os.path.dirname(paths[0]),
        env={**os.environ, "GIT_NO_LAZY_FETCH": "1"},
        stdin=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        timeout=_TIMEOUT_SECONDS,
    )
    return output.decode("latin-1").split()
