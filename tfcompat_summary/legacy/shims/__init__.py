"""What the catalogue's rows point to. Each file is imported when a program first needs it."""
