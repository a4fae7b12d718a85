"""An old version of a package and the installed one share a process."""

import importlib
import pickle
import sys

import pytest

from tfcompat_summary.legacy.engine.journal import Journal
from tfcompat_summary.legacy.engine.two_versions import OldVersion, TwoVersions

FILES = {
    "old/garden/__init__.py": "from .tools import Spade",
    "old/garden/tools.py": "class Spade: version = 'old'",
    "installed/garden/__init__.py": "from garden.tools import Spade",
    "installed/garden/tools.py": "class Spade: version = 'installed'",
    "installed/garden/late.py": "from .tools import Spade",
    "installed/garden/src.py": "class Rake: pass",
    "installed/framework.py": "def run(code): exec(code, globals()); return globals().get('found')",
}


class OldGarden(OldVersion):
    packages = ("garden",)
    installed_only = ("garden.src",)

    def __init__(self, folder):
        self.folder = str(folder)

    def is_for(self, importer):
        is_installed = "/installed/" in importer.f_globals["__file__"].replace("\\", "/")
        return not is_installed


@pytest.fixture
def journal(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(str(tmp_path / "installed"))
    journal = Journal()
    TwoVersions(OldGarden(tmp_path / "old"), journal)
    yield journal
    journal.undo()
    for name in [name for name in sys.modules if name.split(".")[0] in ("garden", "framework")]:
        del sys.modules[name]


def in_framework(code):
    return importlib.import_module("framework").run(code)


@pytest.mark.parametrize("is_framework_first", [True, False])
def test_each_side_keeps_its_own_version(journal, is_framework_first):
    if is_framework_first:
        in_framework("import garden")
    from garden.tools import Spade

    installed = in_framework("from garden.tools import Spade as found")
    assert (Spade.version, installed.version) == ("old", "installed")
    assert in_framework("import garden.late; found = garden.late.Spade") is installed
    by_name = "import importlib; found = importlib.import_module('garden.tools').Spade"
    assert in_framework(by_name) is installed
    assert importlib.import_module("garden").Spade is Spade
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("garden.late")


def test_pickles_find_the_old_version_and_what_only_the_installed_one_has(journal):
    spade = pickle.loads(b"cgarden.tools\nSpade\n.")
    rake = in_framework("from garden.src import Rake as found")
    assert spade.version == "old"
    assert pickle.loads(pickle.dumps([spade, rake])) == [spade, rake]


def test_undoing_gives_everyone_the_installed_version(journal):
    installed = in_framework("import garden as found")
    assert importlib.import_module("garden") is not installed
    journal.undo()
    assert importlib.import_module("garden") is installed
    assert sys.modules["garden.tools"].Spade.version == "installed"
