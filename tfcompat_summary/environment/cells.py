"""The combinations of Python, TensorFlow and their pins that are known to install and run.

The project's own tox.ini and workflow are tested against this table.
"""

import re
from typing import Any, List, NamedTuple, Optional, Tuple


class Cell(NamedTuple):
    python: str
    distribution: str
    tensorflow: str
    pins: Tuple[str, ...] = ()

    @property
    def factor(self) -> str:
        return "tf" + ".".join(self.tensorflow.split(".")[:2])

    @property
    def name(self) -> str:
        return f"py{self.python.replace('.', '')}-{self.factor}"

    @property
    def requirements(self) -> List[str]:
        return [f"{self.distribution}=={self.tensorflow}", *self.pins]


CELLS = (
    Cell("3.6", "tensorflow", "1.4.0", ("protobuf<3.20", "numpy<1.17")),
    Cell("3.6", "tensorflow", "1.12.0", ("protobuf<3.20", "numpy<1.17")),
    Cell("3.7", "tensorflow", "1.15.5", ("protobuf<3.21", "numpy<1.19")),
    Cell("3.6", "tensorflow", "2.0.0", ("protobuf<3.20", "numpy<1.19")),
    Cell("3.7", "tensorflow-cpu", "2.1.0", ("protobuf<3.21", "numpy<1.19")),
    Cell("3.7", "tensorflow-cpu", "2.2.0", ("protobuf<3.21", "numpy<1.19")),
    Cell("3.8", "tensorflow-cpu", "2.4.4", ("protobuf<3.21",)),
    Cell("3.9", "tensorflow-cpu", "2.8.4", ("protobuf<3.20", "numpy<1.24")),
    Cell("3.11", "tensorflow-cpu", "2.15.1"),
    Cell("3.12", "tensorflow-cpu", "2.16.2"),
    Cell("3.13", "tensorflow-cpu", "2.22.0"),
)


def select(choice: Optional[str]) -> List[Cell]:
    """The cells in a range (">=1.15,<2.16"), or of some releases ("2.4", "1.15,2")."""
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    parts = [part.strip() for part in (choice or "").split(",") if part.strip()]
    releases = [part for part in parts if re.fullmatch(r"\d+(\.\d+)*", part)]
    try:
        limits = SpecifierSet(",".join(part for part in parts if part not in releases))
    except InvalidSpecifier:
        raise ValueError(f"{choice!r} is neither like 2.4 nor like '>=1.15,<2.16'") from None
    known = ", ".join(cell.tensorflow for cell in CELLS)

    def is_of(cell: Cell, release: str) -> bool:
        return f"{cell.tensorflow}.".startswith(f"{release}.")

    def within(cell: Cell, limit: Any) -> bool:
        """To as many places as the limit has, so that <=2.15 takes 2.15.1."""
        places = max(limit.version.count("."), 1) + 1
        return ".".join(cell.tensorflow.split(".")[:places]) in limit

    chosen = [
        cell
        for cell in CELLS
        if all(within(cell, limit) for limit in limits)
        and (not releases or any(is_of(cell, release) for release in releases))
    ]
    unknown = [release for release in releases if not any(is_of(cell, release) for cell in CELLS)]
    if unknown or not chosen:
        raise ValueError(
            f"no known TensorFlow matches {', '.join(unknown) or choice}; there are {known}"
        )
    return chosen
