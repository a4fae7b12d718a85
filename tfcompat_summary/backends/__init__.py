"""Bytes to files.

    Buffer ──► Stream ──► EventFile (python, remote, or native over tf1, tf2-events, tf2-summary)

A back end only makes an EventFile and appends to it. The Stream above it keeps the
promises about threads, forks, failures and deleted folders for all back ends alike.
"""
