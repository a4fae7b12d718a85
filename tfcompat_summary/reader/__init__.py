"""Event files, read back without TensorFlow.

    runs ──► records ──► event_index ──► series, scalars, last   (steps and numbers)
                                    └──► stream, events          (every kind, decoded)

Every checksum is checked. What is whole is recovered, and damage goes to a Watcher.
"""
