"""The engine that puts the rows of `legacy` into other libraries. It knows none by name."""
