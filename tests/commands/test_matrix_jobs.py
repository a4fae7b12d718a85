"""The jobs that `matrix` prints for CI. tests/environments runs their steps."""

import json
import re
import shlex
import subprocess

import pytest
from helpers import needs

from tfcompat_summary import __version__
from tfcompat_summary.cli import make_parser
from tfcompat_summary.venvs import own_package

pytestmark = needs("no-tensorflow", "posix")

OURS = "tfcompat_summary[matrix]"
GIT = {"url": "https://example.org/a.git", "vcs_info": {"vcs": "git", "commit_id": "1f2e"}}


@pytest.fixture
def installed_from(tmp_path, monkeypatch):
    monkeypatch.setattr(own_package, "metadata_folder", lambda: tmp_path)
    return lambda record: (tmp_path / "direct_url.json").write_text(json.dumps(record))


def install_line(cli):
    workflow, said = cli("matrix", "--format", "github")
    (package,) = shlex.split(re.search(r"pip install (.*)", workflow).group(1))
    return package, said


def test_the_workflow_runs_what_was_asked_for(cli, installed_from, tmp_path):
    installed_from(GIT)
    command = ["sh", "-c", 'echo "$HOME" # it\'s\nexit 0']
    options = ["--with", "gym<0.16", "-r", tmp_path / "a b.txt", "--no-project", "--", *command]
    workflow, said = cli("matrix", "--format", "github", "--tf", "1.10,2.20", *options)
    assert 'tensorflow: ["1.10", "2.20"]' in workflow and said == ""
    step = re.search(r"(?s)tfcompat-summary (.*?)\n      -", workflow).group(1)
    step = step.replace("\n" + " " * 10, "\n").replace("${{ matrix.tensorflow }}", "1.10")
    args = make_parser(["matrix"]).parse_args(shlex.split(step))
    assert (args.should_run, args.tf, args.no_project) == (True, "1.10", True)
    assert (args.packages, args.requirements, args.command) == (
        ["gym<0.16"],
        ["./a b.txt"],
        command,
    )
    assert "outside this folder" in cli("matrix", "--format", "github", "-r", "../a.txt").err


def test_tox_runs_the_same(cli, installed_from):
    installed_from(GIT)
    text = cli("matrix", "--format", "tox", "--tf", "2.20", "--with", "gym", "--", "a", "{#}").out
    assert f"deps = {OURS} @ git+https://example.org/a.git@1f2e\n" in text
    assert (
        "tf2.20: TENSORFLOW = 2.20\n" in text and " --with gym -- a '\\{\\#\\}' {posargs}" in text
    )
    assert "several lines" in cli("matrix", "--format", "tox", "--", "a\nb", status=2).err


@pytest.mark.parametrize(
    "record, package, warning",
    [
        (GIT, f"{OURS} @ git+https://example.org/a.git@1f2e", ""),
        ({"url": "https://example.org/a.whl"}, f"{OURS} @ https://example.org/a.whl", ""),
        ({"url": "file:///else/a.whl"}, f"{OURS} @ file:///else/a.whl", "only this machine"),
        ({"url": "HERE/our%20wheels/a.whl"}, "./our wheels/a.whl[matrix]", ""),
        (None, f"{OURS}=={__version__}", "installs it by name"),
    ],
)
def test_we_come_from_where_we_came(cli, installed_from, tmp_path, record, package, warning):
    if record:
        installed_from({**record, "url": record["url"].replace("HERE", tmp_path.as_uri())})
    actual, said = install_line(cli)
    assert actual == package and warning in said and bool(said) == bool(warning)


@pytest.mark.parametrize(
    "remote",
    [
        "git@example.org:us/a.git",
        "ssh://git@example.org:22/us/a.git",
        "https://me:secret@example.org/us/a.git",
    ],
)
def test_a_clone_gives_its_commit_and_no_password(cli, installed_from, tmp_path_factory, remote):
    clone = tmp_path_factory.mktemp("clone")

    def git(words):
        return subprocess.check_output(["git", *words.split()], cwd=str(clone)).decode().strip()

    git("init --quiet")
    git("-c user.name=a -c user.email=a@example.org commit --allow-empty -m first")
    git(f"remote add origin {remote}")
    installed_from({"url": clone.as_uri(), "dir_info": {}})
    package = f"{OURS} @ git+https://example.org/us/a.git@{git('rev-parse HEAD')}"
    assert "push it" in install_line(cli)[1]
    git("update-ref refs/remotes/origin/main HEAD")
    assert install_line(cli) == (package, "")
