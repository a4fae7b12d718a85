"""Virtual environments with a real TensorFlow, made with uv and kept in the user's cache folder.

A `recipe` names its place in the `store`. `making` fills that place, with the help of `pythons`,
`installers` and `own_package`. `trials` runs a command in several, with the user's `project`.
"""
