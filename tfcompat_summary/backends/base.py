"""What a back end provides."""

import abc
from typing import TYPE_CHECKING, Callable, NamedTuple, Optional, Sequence

from ..system.disk import DiskFile
from ..system.folders import Folder

if TYPE_CHECKING:  # Python 3.6 has no Literal.
    from typing_extensions import Literal

    BackendName = Literal["auto", "tensorflow", "tf1", "tf2-events", "tf2-summary", "python"]
else:
    BackendName = str


class EventFile(abc.ABC):
    """A new event file that already holds its version record. Not thread-safe."""

    folder: Folder
    name: str
    disk: Optional[DiskFile] = None
    """The file itself, while it is held open on a local disk."""
    survives_failure = False
    """Whether a failed write leaves it whole, and can be repeated without doubling anything."""

    @abc.abstractmethod
    def write_all(self, events: Sequence[bytes]) -> None:
        """Hand serialized events to the operating system, or raise.

        Unless it `survives_failure`, the only calls after one are `exists`, `restore` and `close`.
        The file then ends where it did before the call, wherever the file system can shorten it.
        """

    def write(self, event: bytes) -> None:
        self.write_all((event,))

    def close(self) -> None:
        """Release the file. Nothing is left to flush."""
        disk, self.disk = self.disk, None
        if disk is not None:
            disk.close()

    def suspend(self) -> bool:
        """Hold nothing open until `resume`, and tell whether this file can do that."""
        return False

    def resume(self) -> bool:
        """Undo `suspend`, if it was called, and tell whether the file can go on."""
        return True

    def exists(self) -> bool:
        """Whether the file is still where it was made."""
        return self.disk.in_place() if self.disk else self.folder.size(self.name) is not None

    def restore(self) -> bool:
        """Put a deleted file back with all that it held, and tell whether that was done."""
        return self.disk is not None and self.disk.restore()


class Backend(NamedTuple):
    """A back end that works in this environment, bound to one folder."""

    name: BackendName
    folder: Folder
    create: Callable[[Folder, str], EventFile]
    """Makes a new file in the folder, with a name that ends in the given suffix."""
