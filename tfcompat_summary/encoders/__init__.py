"""Values to bytes, one module for each kind of summary."""
