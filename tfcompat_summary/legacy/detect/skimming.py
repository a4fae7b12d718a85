"""A quick look at a file's text, which tells whether it is worth parsing.

A skim may find too much, such as an import in a comment, but never too little.
"""

import re
from typing import List, NamedTuple, Set

_ATTRIBUTE = re.compile(r"\.\s*([A-Za-z_]\w*)")
_KEYWORD = re.compile(r"[(,]\s*([A-Za-z_]\w*)\s*=")
_STRING = re.compile(r"""['"]([A-Za-z_]\w*)['"]""")
_IMPORT = re.compile(r"import\b(?=[ \t]*(\([^)]*\)|(?:.*\\\r?\n)*[^;\n]*))")
_FROM = re.compile(r"\bfrom[ \t]*([\w.]+)[\s\\]*\Z")
_BY_NAME = re.compile(r"""(?:import_module|__import__)\(\s*['"]([\w.]+)['"]""")
_PATH = re.compile(r"[A-Za-z_][\w.]*")
_LONGEST_FROM = 200


class Skim(NamedTuple):
    text: str
    imports: List[str]
    words: Set[str]
    """Its attributes, imported names, keywords and strings of one word."""


def skim(data: bytes) -> Skim:
    text = data.decode("latin-1")  # The words of interest are ASCII, whatever the encoding.
    imports = _BY_NAME.findall(text)
    for match in _IMPORT.finditer(text):
        names = _PATH.findall(re.sub(r"#.*|\bas\s+\w+", "", match.group(1)))
        start = _FROM.search(text, max(0, match.start() - _LONGEST_FROM), match.start())
        if start is None:
            imports += names
        else:
            module = start.group(1)
            dot = "" if module.endswith(".") else "."
            imports += [module, *(module + dot + name for name in names)]
    words = {word for path in imports for word in path.split(".")}
    for pattern in (_ATTRIBUTE, _KEYWORD, _STRING):
        words.update(pattern.findall(text))
    return Skim(text, imports, words)
