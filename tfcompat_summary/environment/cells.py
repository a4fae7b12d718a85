"""The combinations of Python, TensorFlow and their pins that are known to install and run.

The project's own tox.ini and workflow are tested against this table.
"""

import re
from typing import List, NamedTuple, Optional, Tuple


class Cell(NamedTuple):
    python: str
    distribution: str
    tensorflow: str
    first_day: str
    """When its minor release came out. Days are spelled as 2019-10-16, which sorts."""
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

    @property
    def last_day(self) -> Optional[str]:
        """When the next release took its place. None for the newest."""
        if self.release == "1.15":
            return LAST_DAY_OF_TF_1
        following = CELLS[[cell.release for cell in CELLS].index(self.release) + 1 :]
        return following[0].first_day if following else None


# It stayed in use for years, but then pandas 1 and Pillow 7 began to drop what its programs call.
LAST_DAY_OF_TF_1 = "2020-01-01"
# Newer protobufs refuse TensorFlow's generated code, newer numpys lack names that it uses, and
# with h5py 3 an old Keras cannot load the file that it has saved.
_EARLY_PINS = ("protobuf<3.20", "numpy<1.17", "h5py<3")

CELLS = (
    Cell("3.6", "tensorflow", "1.4.0", "2017-11-01", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.5.1", "2018-01-26", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.6.0", "2018-03-01", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.7.1", "2018-03-29", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.8.0", "2018-04-28", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.9.0", "2018-07-10", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.10.1", "2018-08-08", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.11.0", "2018-09-27", _EARLY_PINS),
    Cell("3.6", "tensorflow", "1.12.0", "2018-11-06", _EARLY_PINS),
    Cell("3.7", "tensorflow", "1.13.2", "2019-02-26", ("protobuf<3.21", "numpy<1.17", "h5py<3")),
    Cell("3.7", "tensorflow", "1.14.0", "2019-06-19", ("protobuf<3.21", "numpy<1.17", "h5py<3")),
    Cell("3.7", "tensorflow", "1.15.5", "2019-10-16", ("protobuf<3.21", "numpy<1.19")),
    Cell("3.6", "tensorflow", "2.0.0", "2019-09-30", ("protobuf<3.20", "numpy<1.19", "h5py<3")),
    Cell("3.7", "tensorflow-cpu", "2.1.0", "2020-01-08", ("protobuf<3.21", "numpy<1.19", "h5py<3")),
    Cell("3.7", "tensorflow-cpu", "2.2.0", "2020-05-07", ("protobuf<3.21", "numpy<1.19")),
    Cell("3.8", "tensorflow-cpu", "2.3.4", "2020-07-27", ("protobuf<3.21",)),
    Cell("3.8", "tensorflow-cpu", "2.4.4", "2020-12-14", ("protobuf<3.21",)),
    Cell("3.9", "tensorflow-cpu", "2.5.3", "2021-05-13", ("protobuf<3.20",)),
    Cell("3.9", "tensorflow-cpu", "2.6.5", "2021-08-11", ("protobuf<3.20",)),
    Cell("3.9", "tensorflow-cpu", "2.7.4", "2021-11-04", ("protobuf<3.20", "numpy<1.24")),
    Cell("3.9", "tensorflow-cpu", "2.8.4", "2022-02-02", ("protobuf<3.20", "numpy<1.24")),
    Cell("3.10", "tensorflow-cpu", "2.9.3", "2022-05-16", ("numpy<1.24",)),
    Cell("3.10", "tensorflow-cpu", "2.10.1", "2022-09-06", ("numpy<1.24",)),
    Cell("3.10", "tensorflow-cpu", "2.11.1", "2022-11-18", ("numpy<1.24",)),
    Cell("3.11", "tensorflow-cpu", "2.12.1", "2023-03-22"),
    Cell("3.11", "tensorflow-cpu", "2.13.1", "2023-07-05"),
    Cell("3.11", "tensorflow-cpu", "2.14.1", "2023-09-26", ("numpy<2",)),
    Cell("3.11", "tensorflow-cpu", "2.15.1", "2023-11-14"),
    # These two need numpy 1, with which a later Keras cannot save a model.
    Cell("3.12", "tensorflow-cpu", "2.16.2", "2024-03-09", ("keras<3.16",)),
    Cell("3.12", "tensorflow-cpu", "2.17.1", "2024-07-11", ("keras<3.16",)),
    Cell("3.12", "tensorflow-cpu", "2.18.1", "2024-10-25"),
    Cell("3.12", "tensorflow-cpu", "2.19.1", "2025-03-12"),
    # These allow numpy 2.6, but fail to import beside it.
    Cell("3.13", "tensorflow-cpu", "2.20.0", "2025-08-13", ("numpy<2.6",)),
    Cell("3.13", "tensorflow-cpu", "2.21.0", "2026-03-06", ("numpy<2.6",)),
    Cell("3.13", "tensorflow-cpu", "2.22.0", "2026-11-30", ("numpy<2.6",)),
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
