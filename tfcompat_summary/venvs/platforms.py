"""Which build of a cell's TensorFlow each kind of machine has."""

import os
import sys
from typing import NamedTuple, Optional

from ..environment.cells import CELLS, Cell, matches


class Platform(NamedTuple):
    title: str
    target: str
    """Its name for uv's --python-platform."""
    releases: str
    """Those that have wheels, as --tf spells them."""
    has_cpu_build: bool = True
    """Whether `tensorflow-cpu` exists. Where it does not, `tensorflow` is for the CPU."""

    def offers(self, cell: Cell) -> bool:
        return not self.releases or matches(cell.tensorflow, self.releases)


LINUX = Platform("Linux on x86-64", "x86_64-manylinux_2_28", "")
ARM_LINUX = Platform("Linux on ARM", "aarch64-manylinux_2_28", ">=2.10,!=2.11", has_cpu_build=False)
INTEL_MAC = Platform("macOS on Intel", "x86_64-apple-darwin", "<=2.16")
APPLE_SILICON = Platform("Apple silicon", "aarch64-apple-darwin", ">=2.13", has_cpu_build=False)
WINDOWS = Platform("Windows", "x86_64-pc-windows-msvc", "!=1.10")
PLATFORMS = (LINUX, ARM_LINUX, INTEL_MAC, APPLE_SILICON, WINDOWS)

_GPU_RELEASES = ">=2.15"  # For these, pip can bring CUDA's libraries.


def current() -> Platform:
    if sys.platform == "win32":
        return WINDOWS
    is_arm = os.uname().machine in ("aarch64", "arm64")
    if sys.platform == "darwin":
        return APPLE_SILICON if is_arm else INTEL_MAC
    return ARM_LINUX if is_arm else LINUX


def build_of(cell: Cell, platform: Platform, gpu: bool = False) -> Cell:
    """Return the cell with the distribution to install, or raise ValueError if there is none."""
    if not platform.offers(cell):
        releases = ", ".join(each.release for each in CELLS if platform.offers(each))
        raise ValueError(
            f"TensorFlow {cell.release} has no wheel for {platform.title}, which has {releases}; "
            "`run` without --tf runs old programs on the TensorFlow that is installed"
        )
    obstacle = gpu_obstacle(cell, platform) if gpu else None
    if obstacle:
        raise ValueError(f"--gpu cannot be had: {obstacle}")
    if gpu:
        return cell._replace(distribution="tensorflow[and-cuda]")
    return cell if platform.has_cpu_build else cell._replace(distribution="tensorflow")


def gpu_obstacle(cell: Cell, platform: Platform) -> Optional[str]:
    if platform != LINUX:
        return f"pip brings CUDA for TensorFlow only on {LINUX.title}"
    if matches(cell.tensorflow, _GPU_RELEASES):
        return None
    if cell.release.startswith("1."):
        return "TensorFlow 1 has no build for today's GPUs; the way to one is `run` without --tf"
    return (
        "pip brings CUDA only from TensorFlow 2.15 on; use --tf 2.15 --gpu, or `run` without --tf"
    )
