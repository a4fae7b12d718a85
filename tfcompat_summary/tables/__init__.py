"""Tables of logged values, as CSV and JSON.

`write/` keeps the logger's files, and `read/` reads those of any tool. Neither imports the other.
The modules beside them hold what both need, such as how a value is spelled in a cell.
"""
