"""The libraries that old programs were written for: which to install, and a bridge to each."""
