"""Runs the code in the README and the manual, and holds their tables and links to the truth.

A comment `<!-- needs: feature ... -->` above a block names the cell that can run it.
"""

import os
import pathlib
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from helpers import after_tensorflow, needs, python

from tfcompat_summary.cli import make_parser
from tfcompat_summary.environment.cells import CELLS

ROOT = pathlib.Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = r"(?ms)(?:^<!-- needs: ([^\n]*?) -->\n)?^```(python|console)\n(.*?)^```"

# These install the project or run this very suite: .ci/run and scripts/ship.py cover them.
RUN_BY_CI = ("python3 -m venv ", "python3 scripts/check.py")
# These install a TensorFlow. Here they need only parse, and tests/environments runs their like.
MAKES_ENVIRONMENT = r"tfcompat-summary (run .*--tf |matrix .*--run )"


def blocks():
    for page in PAGES:
        for number, (wanted, language, code) in enumerate(
            re.findall(BLOCK, page.read_text("utf-8"))
        ):
            features = wanted.replace(",", " ").split() or ["once", "pandas"]
            if "tf2" in features:  # One cell is enough, as each block is a process.
                features.append("newest-tensorflow")
            if features == ["messages"]:
                features.append("sampled-tensorflow")
            marks = needs(*features, *["posix"] * (language == "console"))
            yield pytest.param(language, code, id=f"{page.stem}-{number}", marks=marks)


@pytest.mark.parametrize("language, code", list(blocks()))
def test_block(language, code, tmp_path):
    if language == "python":
        (tmp_path / "test_block.py").write_text(code, encoding="utf-8")
        runner = ["-m", "pytest"] if "def test_" in code else []
        start = after_tensorflow if code.startswith("import tensorflow") and not runner else python
        process = start(*runner, tmp_path / "test_block.py", cwd=tmp_path)
        assert "SummaryWarning" not in process.stderr
        return
    shutil.copy(str(ROOT / "examples" / "legacy_logger.py"), str(tmp_path / "train.py"))
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    for line in re.findall(r"(?m)^\$ (.*)", code):
        if re.match(MAKES_ENVIRONMENT, line):
            assert make_parser().parse_args(shlex.split(line, comments=True)[1:]).tf
        elif not line.startswith(RUN_BY_CI):
            variables = {"PATH": path, "TFCOMPAT_SUMMARY_CACHE": str(tmp_path / "cache")}
            options = {"cwd": str(tmp_path), "env": {**os.environ, **variables}}
            assert subprocess.call(line, shell=True, **options) == 0, line


@needs("each-python")
def test_no_block_escapes_under_another_name():
    for page in PAGES:
        assert set(re.findall(r"(?m)^```(\w+)", page.read_text("utf-8"))) <= {
            "python",
            "console",
            "text",
        }


@needs("each-python")
def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#:]+)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text("utf-8"))
                anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in anchors, f"{page.name}: {target}#{anchor}"


@needs("each-python")
def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@needs("each-python")
def test_the_table_of_cells():
    page = (ROOT / "docs" / "environments.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| ([\d., ]+) \| ([\d.]+) \| `?(.*?)`? \|$", page)
    shown = [(each, python, pins) for some, python, pins in rows for each in some.split(", ")]
    assert shown == [(cell.tensorflow, cell.python, " ".join(cell.pins)) for cell in CELLS]
