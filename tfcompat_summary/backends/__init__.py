"""Bytes to files. A back end only makes an EventFile and appends to it.

The EventLog above it keeps the promises about threads, forks, failures and deleted folders.
"""
