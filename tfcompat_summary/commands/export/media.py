"""Exports images and audio as files."""

import collections

from ...reader.events import events_of
from ...reader.kinds import image_format
from ...system import paths
from ..common.saving import save_file
from .selection import Selection


def save_media(selection: Selection, folder: str) -> int:
    """Write each image and clip as `folder/run/tag/step.png` or the like, and count them."""
    found, run_patterns, wanted, min_step, max_step, include_purged, _, watcher = selection
    uses: "collections.Counter[str]" = collections.Counter()
    for name, run in found.runs_matching(run_patterns).items():
        for event in events_of(run, wanted, ("image", "audio"), watcher, include_purged):
            if min_step <= event.step <= max_step:
                parts = [*([] if name == "." else name.split("/")), event.tag or ""]
                stem = "/".join([*map(paths.safe_name, parts), str(event.step)])
                uses[stem.lower()] += 1  # Some file systems ignore the case.
                stem += f"_{uses[stem.lower()]}" if uses[stem.lower()] > 1 else ""
                ending = "wav" if event.kind == "audio" else image_format(event.value.encoded)
                save_file([event.value.encoded], paths.join(folder, f"{stem}.{ending}"))
    return sum(uses.values())
