"""Writes and reads progress.csv, progress.json and similar tables."""
