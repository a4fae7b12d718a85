"""From a folder of runs to an answer.

curves (one tag of each run or table) ──► grouping ──► comparison ──► plot
"""
