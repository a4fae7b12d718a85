"""Cells are read as IPython reads them."""

import json

import pytest
from helpers import needs

from tfcompat_summary.legacy.detect import notebooks

pytestmark = needs("each-python")

CELLS = {
    "pip install numpy": "",
    "cd ..": "",
    "ls = 1": "ls = 1",
    "time (1)": "time (1)",
    "print('%d'\n      %step)": "print('%d'\n      %step)",
    "x = (a\n  != b)\n!ls": "x = (a\n  != b)\npass",
    "text = '''\n%d steps\n!'''": "text = '''\n%d steps\n!'''",
    "x = 5 \\\n  %y": "x = 5 \\\n  %y",
    "\n  f()\n  g()": "\nf()\ng()",
    "%%writefile notes.txt\nsome plain words": "",
    "%%writefile a.py\nf()": "pass\nf()",
    "\n%%bash\nfor x in y; do echo; done": "",
    "%%time\nfor x in y:\n    !echo it's \\\n  more\n    f()": (
        "pass\nfor x in y:\n    pass\n\n    f()"
    ),
    "a, b = !ls\nx.y = %pwd\nf(a)": "pass\npass\nf(a)",
    "%time model.fit(x,\n  y)\n%timeit -n 3 f()": "model.fit(x,\n  y)\npass",
    "tf.Session??\n?f\nf()  # why?": "pass\npass\nf()  # why?",
    ">>> if x:\n...     f()": "if x:\n    f()",
    "# it's (\n!ls\r\nf()\r\n": "# it's (\npass\nf()",
}


def read(tmp_path, texts, **more):
    cells = [{"cell_type": "code", "source": text} for text in texts]
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells, **more}))
    return notebooks.read(str(tmp_path / "a.ipynb"))


def test_only_ipythons_own_lines_go(tmp_path):
    cells = read(tmp_path, CELLS).cells
    assert {cell.text: cell.python.rstrip() for cell in cells} == CELLS
    assert [cell.error for cell in cells] == [None] * len(CELLS)


def test_a_line_of_the_script_leads_back_to_its_cell(tmp_path):
    notebook = read(tmp_path, ["!pip install gym\nx = 1\n", "", "print 'a'", "f(\n", "\ny = 2"])
    assert notebook.script == "pass\nx = 1\n\n\n\ny = 2\n"
    assert [notebook.place(line) for line in (1, 2, 5, 6)] == [(1, 1), (1, 2), (5, 1), (5, 2)]
    assert [cell.number for cell in notebook.cells if cell.error] == [3, 4]
    assert notebook.commands == ["!pip install gym"]


def test_another_language_is_not_read(tmp_path):
    assert read(tmp_path, ["x <- c(1"], metadata={"kernelspec": {"language": "R"}}).cells == []


@pytest.mark.parametrize("magic", ["", "%matplotlib inline\n"])
def test_run_decides_for_a_notebook_as_for_a_script(project, magic):
    texts = [f"{magic}import tensorflow as tf", "tf.Session()"]
    text = json.dumps({"cells": [{"cell_type": "code", "source": each} for each in texts]})
    assert project({"a.ipynb": text}, words=["a.ipynb"]).option == "v1"
