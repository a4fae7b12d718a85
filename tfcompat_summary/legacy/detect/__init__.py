"""The one reader of source code. It runs nothing, and reads each file once.

`reading` turns a file into a `Source`, `program` follows names between files, and `reach` finds the
code that can run. From these, `era` decides for `run`, `askers` for the patch, and `check` reports.
"""
