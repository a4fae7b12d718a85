"""Which files can matter to a question, judged without parsing them."""

from typing import Callable, Dict, FrozenSet, List

from .program import Program

Traits = FrozenSet[str]


class Relevance:
    """A file has its own traits, and those of all that it imports, directly or not."""

    def __init__(
        self,
        program: Program,
        follows: Callable[[str], bool],
        traits_of: Callable[[str], Traits],
        needed: Traits,
    ) -> None:
        self._program = program
        self._follows = follows
        self._own_traits = traits_of
        self._needed = needed
        self._traits: Dict[str, Traits] = {}

    def matters(self, file: str) -> bool:
        if file not in self._traits:
            self._settle(file)
        return self._traits[file] >= self._needed

    def _settle(self, first: str) -> None:
        importers: Dict[str, List[str]] = {first: []}
        unread = [first]
        while unread:
            file = unread.pop()
            if file in self._traits:
                continue
            self._traits[file] = self._own_traits(file)
            if self._traits[file] >= self._needed:
                continue  # Its imports could add nothing.
            for imported in filter(self._follows, self._program.imported_by(file)):
                importers.setdefault(imported, []).append(file)
                unread.append(imported)

        changed = list(importers)
        while changed:
            file = changed.pop()
            for importer in importers[file]:
                if not self._traits[importer] >= self._traits[file]:
                    self._traits[importer] |= self._traits[file]
                    changed.append(importer)
