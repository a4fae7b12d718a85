"""The combinations of Python, TensorFlow and their pins that are known to install and run.

The project's own tox.ini and workflow are tested against this table.
"""

import re
from typing import List, NamedTuple, Optional, Tuple


class Cell(NamedTuple):
    python: str
    distribution: str
    tensorflow: str
    pins: Tuple[str, ...] = ()

    @property
    def release(self) -> str:
        return ".".join(self.tensorflow.split(".")[:2])

    @property
    def factor(self) -> str:
        return f"tf{self.release}"

    @property
    def name(self) -> str:
        return f"py{self.python.replace('.', '')}-{self.factor}"

    @property
    def requirements(self) -> List[str]:
        return [f"{self.distribution}=={self.tensorflow}", *self.pins]


# Newer protobufs refuse TensorFlow's generated code, newer numpys lack names that it uses, and
# with h5py 3 an old Keras cannot load the file that it has saved.
_EARLY_PINS = ("protobuf<3.20", "numpy<1.17", "h5py<3")

CELLS = (
    Cell("3.6", "tensorflow", "1.4.0", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.5.1", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.6.0", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.7.1", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.8.0", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.9.0", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.10.1", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.11.0", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.12.0", _EARLY_PINS),
    Cell("3.7", "tensorflow", "1.13.2", ("protobuf<3.21", "numpy<1.17", "h5py<3")),
    Cell("3.7", "tensorflow", "1.14.0", ("protobuf<3.21", "numpy<1.17", "h5py<3")),
    Cell("3.7", "tensorflow", "1.15.5", ("protobuf<3.21", "numpy<1.19")),
    Cell("3.6", "tensorflow", "2.0.0", ("protobuf<3.20", "numpy<1.19", "h5py<3")),
    Cell("3.7", "tensorflow-cpu", "2.1.0", ("protobuf<3.21", "numpy<1.19", "h5py<3")),
    Cell("3.7", "tensorflow-cpu", "2.2.0", ("protobuf<3.21", "numpy<1.19")),
    Cell("3.8", "tensorflow-cpu", "2.3.4", ("protobuf<3.21",)),
    Cell("3.8", "tensorflow-cpu", "2.4.4", ("protobuf<3.21",)),
    Cell("3.9", "tensorflow-cpu", "2.5.3", ("protobuf<3.20",)),
    Cell("3.9", "tensorflow-cpu", "2.6.5", ("protobuf<3.20",)),
    Cell("3.9", "tensorflow-cpu", "2.7.4", ("protobuf<3.20", "numpy<1.24")),
    Cell("3.9", "tensorflow-cpu", "2.8.4", ("protobuf<3.20", "numpy<1.24")),
    Cell("3.10", "tensorflow-cpu", "2.9.3", ("numpy<1.24",)),
    Cell("3.10", "tensorflow-cpu", "2.10.1", ("numpy<1.24",)),
    Cell("3.10", "tensorflow-cpu", "2.11.1", ("numpy<1.24",)),
    Cell("3.11", "tensorflow-cpu", "2.12.1"),
    Cell("3.11", "tensorflow-cpu", "2.13.1"),
    Cell("3.11", "tensorflow-cpu", "2.14.1", ("numpy<2",)),
    Cell("3.11", "tensorflow-cpu", "2.15.1"),
    # These two need numpy 1, with which a later Keras cannot save a model.
    Cell("3.12", "tensorflow-cpu", "2.16.2", ("keras<3.16",)),
    Cell("3.12", "tensorflow-cpu", "2.17.1", ("keras<3.16",)),
    Cell("3.12", "tensorflow-cpu", "2.18.1"),
    Cell("3.12", "tensorflow-cpu", "2.19.1"),
    # These allow numpy 2.6, but fail to import beside it.
    Cell("3.13", "tensorflow-cpu", "2.20.0", ("numpy<2.6",)),
    Cell("3.13", "tensorflow-cpu", "2.21.0", ("numpy<2.6",)),
    Cell("3.13", "tensorflow-cpu", "2.22.0", ("numpy<2.6",)),
)


def matches(version: str, choice: str) -> bool:
    """Whether `version` is in a range (">=1.15,<2.16"), or of some releases ("2.4", "1.15,2")."""
    releases, limits = _split(choice)
    within = [_within(version, limit) for limit in limits]  # A list, so that every typo raises.
    return all(within) and (not releases or any(_is_of(version, r) for r in releases))


def select(choice: Optional[str]) -> List[Cell]:
    """The cells that match, or all. A release that has no cell is an error."""
    choice = choice or ""
    versions = [cell.tensorflow for cell in CELLS]
    chosen = [cell for cell in CELLS if matches(cell.tensorflow, choice)]
    unknown = [r for r in _split(choice)[0] if not any(_is_of(v, r) for v in versions)]
    if unknown or not chosen:
        raise ValueError(
            f"no known TensorFlow matches {', '.join(unknown) or choice}; "
            f"there are {', '.join(versions)}"
        )
    return chosen


def select_one(choice: str) -> Cell:
    chosen = select(choice)
    if len(chosen) > 1:
        releases = ", ".join(cell.release for cell in chosen)
        raise ValueError(f"{choice!r} matches several TensorFlows; choose one of {releases}")
    return chosen[0]


def run_command(program: str = "SCRIPT") -> str:
    """The command to offer for a program that only a real TensorFlow 1 can run."""
    return f"tfcompat-summary run --tf 1.15 {program}"


def _split(choice: str) -> Tuple[List[str], List[str]]:
    """The releases, such as 2.4, and the limits, such as <2.16."""
    parts = [part.strip() for part in choice.split(",") if part.strip()]
    releases = [part for part in parts if re.fullmatch(r"\d+(\.\d+)*", part)]
    return releases, [part for part in parts if part not in releases]


def _is_of(version: str, release: str) -> bool:
    return f"{version}.".startswith(f"{release}.")


def _within(version: str, limit: str) -> bool:
    """Compare to as many places as the limit has, so that <=2.15 takes 2.15.1."""
    from packaging.specifiers import InvalidSpecifier, Specifier

    try:
        specifier = Specifier(limit)
    except InvalidSpecifier:
        raise ValueError(f"{limit!r} is neither like 2.4 nor like '>=1.15,<2.16'") from None
    places = max(specifier.version.count("."), 1) + 1
    return ".".join(version.split(".")[:places]) in specifier
