"""One module or folder for each command, named as the command is; `common` is what they share.

A command has `add_arguments(parser)`, and `run(args)`, which returns the exit status. Its docstring
is its help, and ends with a line that starts with "Example:". In a folder, `__init__.py` holds
these and does the printing, while the other files do the work and never print.
"""
