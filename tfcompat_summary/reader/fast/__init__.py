"""The bulk paths of the reader, which need numpy."""
