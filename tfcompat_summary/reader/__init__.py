"""Event files, read back without TensorFlow.

    runs ──► records ──► event_index ──► stream ──► events, last, tally   (one by one, no numpy)
                    └──► fast/ ────────► series, scalars, tally           (in bulk)

Every checksum is checked. Whole records are recovered, and damage is reported to a ReadWatcher.
Both paths ask `restarts` which points are purged.
"""
