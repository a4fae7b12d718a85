"""The patch, which gives old programs the names that they were written for."""
