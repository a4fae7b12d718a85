"""The bulk path of the reader, which needs numpy.

    record_scanner ──► heads ──► walking ──► entries ──► blocks ──► purging, tallying
    (records)          (events)  (summaries) (values)    (a run, a megabyte at a time)

A stretch is about a megabyte of consecutive records. Each step parses one level of the format for
all of its records at once. Whatever is not in its usual form is left to `event_index`, the plain
path. The tests check that both paths give the same results.
"""
