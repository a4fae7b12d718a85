"""What all back ends share: the one log of a folder, with its lock and its buffer."""
