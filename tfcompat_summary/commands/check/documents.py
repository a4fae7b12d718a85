"""A script or a notebook as lines of Python, which go back into it with no other byte changed."""

import json
import os
import re
from pathlib import Path
from typing import Dict, Iterator, List, Sequence, Tuple, Union

from ...legacy.detect import notebooks
from ...legacy.detect.files import encoding_of
from ...legacy.detect.notebooks import lines_of
from ...legacy.detect.whole_notebook import is_notebook

_SOURCE_KEY = re.compile(r'"(?:source|input)"\s*:\s*')
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_SAVES_A_FILE = re.compile(r"\s*%%(file|writefile)\b")
_ONLY_ON_COLAB = re.compile(r"(?m)^(?=%tensorflow_version\b)")


class ScriptFile:
    def __init__(self, path: str) -> None:
        self.data = Path(path).read_bytes() if os.path.exists(path) else b""
        self._encoding = encoding_of(self.data)
        self.code = self.data.decode(self._encoding)

    def with_lines(self, lines: Sequence[str]) -> bytes:
        """Each of `lines` takes the place of one line of `code`, and may hold several."""
        return "".join(lines).encode(self._encoding)


class NotebookFile:
    def __init__(self, path: str) -> None:
        self.data = Path(path).read_bytes()
        cells = notebooks.read(path).cells
        self._cells = [_unless_it_is_saved(cell) for cell in cells if not cell.error]
        self.code = notebooks.Notebook(self._cells).script

    def with_lines(self, lines: Sequence[str]) -> bytes:
        """As for a script. Writing the JSON anew would change its layout and its escapes."""
        encoding = json.detect_encoding(self.data)
        document = self.data.decode(encoding)
        sources = _sources_in(document)
        pieces, done, rest = [], 0, iter(lines)
        for cell in self._cells:
            old = lines_of(f"{cell.python}\n")
            new = [next(rest) for _ in old]
            text = "".join(map(_as_typed, lines_of(cell.text), old, new))
            text = _ONLY_ON_COLAB.sub("# ", text)
            if cell.text:
                start, end = next(span for span, source in sources if source == cell.text)
                if text != cell.text:
                    pieces += [document[done:start], _as_json(text, like=document[start:end])]
                    done = end
        return "".join([*pieces, document[done:]]).encode(encoding)


def read(path: str) -> Union[ScriptFile, NotebookFile]:
    return NotebookFile(path) if is_notebook(path) else ScriptFile(path)


def _unless_it_is_saved(cell: notebooks.Cell) -> notebooks.Cell:
    """A cell that is written to a file does not run in the notebook."""
    if not _SAVES_A_FILE.match(cell.text):
        return cell
    return cell._replace(python=re.sub(r"[^\r\n]+", " ", cell.python))


def _as_typed(typed: str, old: str, new: str) -> str:
    """Give the new lines what stood before the Python of the old: an indent, a prompt, `%time`."""
    if new == old:
        return typed
    code = typed.rstrip("\r\n")
    prefix, ending = code[: len(code) - len(old.rstrip("\r\n"))], typed[len(code) :]
    *added, last = lines_of(new)
    margin = prefix.partition("%")[0]
    return "".join([*(margin + line for line in added), prefix, last.rstrip("\r\n"), ending])


def _sources_in(document: str) -> Iterator[Tuple[Tuple[int, int], str]]:
    """Where each cell's source stands in the JSON, and its text."""
    for key in _SOURCE_KEY.finditer(document):
        value, end = json.JSONDecoder().raw_decode(document, key.end())
        if isinstance(value, (list, str)):
            yield (key.end(), end), "".join(map(str, value))


def _as_json(text: str, like: str) -> str:
    """A cell's source in the layout of its old JSON. Lines that stay keep their spelling."""
    is_ascii = max(like) < "\x80"
    if not like.startswith("["):
        return json.dumps(text, ensure_ascii=is_ascii)
    literals: List[str] = _JSON_STRING.findall(like)
    spellings: Dict[str, str] = {json.loads(literal): literal for literal in literals}
    opening, *separators, closing = _JSON_STRING.split(like)
    separator = separators[0] if separators else f",{opening[1:]}"
    lines = (spellings.get(x) or json.dumps(x, ensure_ascii=is_ascii) for x in lines_of(text))
    return opening + separator.join(lines) + closing
