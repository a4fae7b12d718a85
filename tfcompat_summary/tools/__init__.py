"""The work behind the commands. A tool takes plain arguments, returns data and never prints."""
