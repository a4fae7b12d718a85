"""Loggers in the shape of other projects' own: `absl`, `acme`, `fsrl`, `keras`, `tensorforce`.

Import the one that you need. The names in its `__all__` are public.
"""
