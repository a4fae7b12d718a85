"""What `fetch` and `run` share: fetching originals, and saying so."""

import os
from typing import TYPE_CHECKING, Dict, Iterable, Sequence

from ...legacy.originals import packages, store
from ...legacy.originals.wheels import ORIGINALS
from ...system import cache
from .output import complain, report
from .real_tensorflow import stopping_cleanly

if TYPE_CHECKING:
    from ...legacy.detect.verdict import Decision

OFFLINE = "TFCOMPAT_SUMMARY_OFFLINE"


def titles(keys: Iterable[str]) -> str:
    return ", ".join(ORIGINALS[key].title for key in keys)


def fetch(keys: Sequence[str], is_patient: bool) -> Dict[str, str]:
    """Return the cause of each failure, by its key."""
    # It is imported here, so that a `run` with nothing to fetch does not pay for it.
    from ...legacy.originals import fetching

    report(f"fetching {titles(keys)} into {cache.folder()}")
    with stopping_cleanly():
        return fetching.fetch(keys, report, is_patient)


def provide_for(decision: "Decision") -> None:
    """Fetch what a program needs. If that fails, it may still run on a fallback."""
    from ...legacy.detect import needs

    if os.environ.get(cache.VARIABLE):  # The program may leave the folder that this starts from.
        os.environ[cache.VARIABLE] = cache.place()
    if not _is_offline():
        provide(needs.of_program(decision))


def provide(needed: Iterable[str]) -> None:
    keys = [] if _is_offline() else packages.to_fetch(needed)
    failures = fetch(keys, is_patient=False) if keys else {}
    if failures:
        complain(
            "warning",
            f"going on without {titles(failures)}: {next(iter(failures.values()))} "
            f"(`{store.FETCH_COMMAND}` tries for longer; {OFFLINE}=1 stops these attempts)",
        )


def _is_offline() -> bool:
    return os.environ.get(OFFLINE, "") not in ("", "0")
