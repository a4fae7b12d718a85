"""The cure for a Git LFS pointer. It is tested in this cell, which may fetch from conda-forge."""

import os
import re
import shutil
import subprocess

import judge
import pytest
from helpers import command, needs

from tfcompat_summary import SummaryWriter

pytestmark = needs("environments")


@pytest.fixture
def shell(tmp_path):
    """Runs a command line that has git-lfs, and none of the user's settings for git."""
    prefix = tmp_path / "git-lfs"
    if not shutil.which("git-lfs"):
        client = shutil.which("micromamba") or shutil.which("conda")
        assert client, "this test needs git-lfs, or micromamba or conda to fetch it"
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        subprocess.check_call([client, "create", *options, "-p", str(prefix), "git-lfs"])
    env = {"PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}", "HOME": str(tmp_path)}
    return lambda line, cwd: subprocess.check_call(line, shell=True, cwd=str(cwd), env=env)


def test_the_cure_for_a_pointer_brings_the_run(shell, tmp_path):
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    with SummaryWriter(origin / "run") as writer:
        writer.add_scalar("x", 0.5, 3)
    shell("git init && git lfs install && git lfs track '*tfevents*' && git add .", origin)
    shell("git -c user.name=test -c user.email=test@localhost commit -m run", origin)
    shell(f"GIT_LFS_SKIP_SMUDGE=1 git clone {origin.as_uri()} clone", tmp_path)

    (cure,) = re.findall(r"Cure: (.*)", command("doctor", "run", cwd=clone, status=1).stdout)
    shell(cure, clone)
    command("doctor", "run", cwd=clone)
    assert judge.scalars(clone / "run") == {"x": [(3, 0.5)]}
