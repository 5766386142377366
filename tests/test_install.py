"""The package works away from the checkout, installed from a wheel and from a git URL."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDERS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["package-dir"]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def source_files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


@pytest.fixture
def source(tmp_path):
    """A copy, so that building leaves nothing in the checkout."""
    for folder in FOLDERS.values():
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, tmp_path / "source" / folder, symlinks=True, ignore=caches)
    for file in ROOT / "pyproject.toml", ROOT / "README.md", *ROOT.glob("LICENSE*"):
        shutil.copy(file, tmp_path / "source")
    return tmp_path / "source"


def from_wheel(source):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", source / "dist", source)
    return next((source / "dist").glob("*.whl"))


def from_git(source):
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in ["init"], ["add", "."], ["commit", "--no-verify", "--no-gpg-sign", "--message", "all"]:
        run(*git, *arguments)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("requirement", [from_wheel, from_git])
def test_it_plans_from_an_installed_copy(requirement, source, tmp_path):
    site, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    run(*PIP, "install", *OFFLINE, "--no-compile", "--target", site, requirement(source))
    for package, folder in FOLDERS.items():
        assert source_files(source / folder) <= source_files(site.joinpath(*package.split(".")))

    elsewhere.mkdir()
    for folder in {*FOLDERS.values()} - {"wayword"}:
        (elsewhere / f"{folder}.py").write_text("raise SystemExit('a module of the user was imported')")
    place = {"cwd": elsewhere, "env": {**os.environ, "PYTHONPATH": os.pathsep.join([str(site), str(elsewhere)])}}
    assert run(sys.executable, "-c", "import wayword.planner as p; print(p.__file__)", **place).startswith(str(site))
    instruction = "put the red mug in the sink, but stay out of the study"
    answer = json.loads(run(site / "bin" / "wayword", "plan", instruction, "--world", "flat", "--json", **place))
    assert answer["steps"][-1] == {"action": "put", "args": ["mug1", "sink"]}
