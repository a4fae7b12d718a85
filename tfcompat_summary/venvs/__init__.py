"""Virtual environments with a real TensorFlow, made with uv and kept in the user's cache folder.

recipe         what goes into an environment, and so which folder it gets
auto/          finds a program's recipe, for `run --tf auto`
wishes         a requirement, and how firmly it is held; `requirement_files` reads them
fitting        fits them to the TensorFlow, by the tables in `companions`
resolving      turns them into exact versions of a day, for a build from `platforms`
making         makes the environment, with the help of `pythons` and `own_package`
installers     runs uv, and tells it what `mended_metadata` knows of some old releases
store          the environments that exist: using, listing and removing them
trials         runs one command in several environments, for `matrix --run`
project        builds the user's project, for `matrix --run`
"""
