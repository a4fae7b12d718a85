"""Logged text, which is data and not Markdown."""

import re

from . import markdown

_LIST_OR_RULE = r"([-+]|\d+[.)])(\s|$)|--"


def literal(text: str) -> str:
    """Markdown that shows `text` letter for letter: the text itself, where that will do."""
    is_inert = markdown.inline(text) == text and not re.match(_LIST_OR_RULE, text)
    return text if is_inert else markdown.block(text)
