"""progress.csv, progress.json and their kin, written and read."""
