"""Event files, read back without TensorFlow.

    runs ──► records ──► outline ──► bulk, scalars, last     (steps and numbers)
                    └──► events                              (every kind, decoded)

Every checksum is checked. What is whole is recovered, and damage goes to a Watcher.
"""
