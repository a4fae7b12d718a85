"""What is installed here, and which process this is. Importing this package imports no library."""
