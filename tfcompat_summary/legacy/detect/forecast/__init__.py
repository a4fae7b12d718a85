"""What will happen when a program runs here, judged from its source and from what is installed.

`entries` finds the scripts of a folder, `course` the lines that each of them runs, and `obstacles`
the lines that fail. `outlook` puts these together.
"""
