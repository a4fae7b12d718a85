"""What the engine has to be told about each library that needs special care."""
