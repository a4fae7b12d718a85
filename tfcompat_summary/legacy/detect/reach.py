"""The uses that a program can reach from its first file.

A function counts once code that counts mentions its name. That errs on the side of too many,
but it leaves out the old helpers that a ported program no longer calls.
"""

import collections
from typing import Callable, Deque, Dict, Iterator, List, Set, Tuple

from .files import UNREADABLE, SourceFiles
from .uses import MAIN, Scan, Use

_Scope = Tuple[str, ...]


def reachable_uses(
    files: SourceFiles, entry: str, follows: Callable[[str], bool]
) -> Iterator[Tuple[str, Use]]:
    """Each unguarded use with its file, the nearest first. `follows(path)` picks the imports."""
    mentioned = {"", "main"}  # absl's `app.run()` calls `main` without saying so.
    provided: Set[str] = set()
    seen = {entry}
    unread: Deque[str] = collections.deque([entry])
    waiting: List[Tuple[str, Scan, _Scope]] = []
    while unread:
        path = unread.popleft()
        try:
            scan = files.scan(path)
        except UNREADABLE:  # Python will report it, if the program gets that far.
            continue
        provided |= scan.provided
        waiting += [
            (path, scan, scope) for scope in _scopes(scan) if path == entry or MAIN not in scope
        ]
        for path, scan, scope in _take_reachable(waiting, mentioned):
            for use in scan.uses:
                if use.context.scope == scope and not (
                    use.context.is_guarded or use.text in provided
                ):
                    yield path, use
            for module, context in scan.imports:
                if context.scope == scope and not context.is_guarded:
                    new = [file for file in files.imported_by(path, module) if file not in seen]
                    seen.update(new)
                    unread += filter(follows, new)


def _scopes(scan: Scan) -> Dict[_Scope, None]:
    contexts = [item.context for item in scan.uses] + [item.context for item in scan.imports]
    return dict.fromkeys([(), *(context.scope for context in contexts), *scan.mentions])


def _take_reachable(
    waiting: List[Tuple[str, Scan, _Scope]], mentioned: Set[str]
) -> Iterator[Tuple[str, Scan, _Scope]]:
    """Remove the scopes that can run by now. Each may mention the names of further ones."""
    mentioned.add(MAIN)
    while True:
        ready = [item for item in waiting if mentioned.issuperset(item[2])]
        if not ready:
            return
        waiting[:] = [item for item in waiting if not mentioned.issuperset(item[2])]
        for path, scan, scope in ready:
            mentioned.update(scan.mentions.get(scope, ()))
            yield path, scan, scope
