"""Paths, folders, disks, locks and terminals, on any operating system."""
