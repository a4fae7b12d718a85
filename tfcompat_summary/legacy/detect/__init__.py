"""Reads Python source without running it, to see which names of a library it uses."""
