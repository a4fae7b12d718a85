"""`run --tf auto`: the environment of a program's own day.

plans      the request and the result
keeping    keeps a plan, so that a second start need not read the program again
planning   makes a plan, from the three below
dating     the day of the program's code
releases   the TensorFlow that its names, its requirements and that day lead to
packages   what to install beside it
"""
