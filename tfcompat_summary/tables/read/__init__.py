"""Reads the tables that training programs write, also after people have edited them.

    files ──► delimited ──► columns ──► layouts ──► steps
          └─► json_rows ──────────────┘

`regular` is the fast path for tables that nobody has edited.
Each tool's table is one row of `layouts.LAYOUTS`.
"""
