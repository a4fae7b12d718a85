"""Event files, read back without TensorFlow.

    runs ──► records ──► event_index ──► stream ──► events, last, tally   (one by one, no numpy)
                    └──► fast/ ────────► series, scalars, tally           (in bulk)

Every checksum is checked. What is whole is recovered, and damage goes to a ReadWatcher.
"""
