"""`--fix` and `--diff`: the new bytes of each file, and how they are shown and saved.

Each file keeps its encoding, line ends and permissions, and is replaced whole or not at all.
"""

import difflib
import io
import os
import shutil
import stat
from typing import Iterator, List, NamedTuple

from ...legacy.detect.files import shown
from ...legacy.detect.reading import UNREADABLE
from ...system.disk import replacing
from . import documents
from .editing import edited_lines
from .planning import Planner


class FileChange(NamedTuple):
    file: str
    """With its links resolved."""
    old: bytes
    new: bytes


def changes_of(planner: Planner, path: str) -> List[FileChange]:
    """Nothing is written. The files that have to be left out join the planner's warnings."""
    top = os.path.join(os.path.realpath(path), "") if os.path.isdir(path) else ""
    changes = {}
    for file, plan in sorted(planner.plans.items()):
        try:
            document = documents.read(file)
            new = document.with_lines(edited_lines(document.code, plan))
        except UNREADABLE:
            planner.warnings.append(f"{shown(file)} is left as it is, because it does not parse")
            continue
        target = os.path.realpath(file)
        if new != document.data and not target.startswith(top):
            planner.warnings.append(f"{shown(file)} is left as it is, because it links to {target}")
        elif new != document.data:
            changes[target] = FileChange(target, document.data, new)
    return list(changes.values())


def save(changes: List[FileChange]) -> None:
    """If any file is protected, none is written."""
    protected = [shown(change.file) for change in changes if not _is_writable(change.file)]
    if protected:
        raise PermissionError(f"nothing was edited, because of read-only {', '.join(protected)}")
    for change in changes:
        with replacing(change.file) as draft:
            if os.path.exists(change.file):
                shutil.copymode(change.file, draft.name)
            draft.write(change.new)


def _is_writable(file: str) -> bool:
    """Replacing a file needs only the right to its folder, but a read-only file is respected."""
    is_marked = os.path.exists(file) and not os.stat(file).st_mode & stat.S_IWUSR
    return not is_marked and os.access(os.path.dirname(file), os.W_OK)


def diff_of(change: FileChange) -> Iterator[bytes]:
    """In the form that `git apply` and `patch -p1` take."""
    name = os.fsencode(shown(change.file).replace(os.sep, "/"))
    old_name = b"a/" + name if os.path.exists(change.file) else b"/dev/null"
    old, new = (io.BytesIO(data).readlines() for data in (change.old, change.new))
    for line in difflib.diff_bytes(difflib.unified_diff, old, new, old_name, b"b/" + name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
