"""The day on which a program's code was last changed."""

import collections
import datetime
import os
from pathlib import Path
from typing import Dict, List, Optional, Sequence

from ...legacy.detect.files import is_repository
from ...legacy.detect.git_dates import LastChange, last_commit
from ...legacy.detect.notebook_dates import last_run

_FIRST_TENSORFLOW = datetime.date(2015, 11, 9)


def last_change(files: Sequence[str]) -> LastChange:
    """By git, which leaves out a new script that only starts the old code. Else by the files."""
    repositories: Dict[Optional[Path], List[str]] = collections.defaultdict(list)
    for file in files:
        repositories[repository_of(file)].append(file)
    commits = [last_commit(paths) for top, paths in repositories.items() if top]
    if any(commits):
        return max(filter(None, commits))
    run = last_run(files)
    if run:
        return run
    # An archive keeps the day of its commit. A copy does not, so the code may be older.
    day = datetime.date.fromtimestamp(max(map(os.path.getmtime, files)))
    return LastChange(day if day > _FIRST_TENSORFLOW else datetime.date.today(), is_exact=False)


def repository_of(file: str) -> Optional[Path]:
    return next((each for each in Path(file).resolve().parents if is_repository(str(each))), None)
