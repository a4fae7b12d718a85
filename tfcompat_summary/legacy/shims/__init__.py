"""What takes the place of old names, where that is too long or slow to load for every program."""
