"""The logger's files, which stay whole through kills, forks and reruns.

csv_table, json_table ──► growing (the file) ──► mirror (only on a mounted store)
"""
