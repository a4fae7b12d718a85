"""Puts the catalogue's rows into other libraries, and takes them out. It knows none by name."""
