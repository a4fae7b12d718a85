"""The bulk path of the reader, which needs numpy.

    record_scanner ──► heads ──► walking ──► entries ──► blocks ──► purging, tallying
    (records)          (events)  (summaries) (values)    (a run, a megabyte at a time)

Each step parses one level of the format for all records of a stretch at once. Whatever is not
in its usual form is left to `event_index`, the plain path, to which the tests hold the whole.
"""
