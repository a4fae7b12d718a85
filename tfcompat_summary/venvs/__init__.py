"""Virtual environments with a real TensorFlow, made with uv and kept in the user's cache folder.

recipe         what goes into an environment, and so which folder it gets
store          the environments that exist: using, listing and removing them
making         makes one, with the help of `pythons`, `installers` and `own_package`
trials         runs one command in several environments, for `matrix --run`
project        builds the user's project, for `matrix --run`
"""
