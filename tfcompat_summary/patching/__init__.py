"""The engine that puts names into other libraries. It knows none of them by name.

`legacy` supplies the rows. `restore` applies them to a library that is installed, and
`stand_in` serves them where it is not. Every change goes through a Journal, which can undo it.
"""
