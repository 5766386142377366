"""The manual's ```python and ```console blocks run, its links lead somewhere, and its reference is whole.

The blocks of one page run in order, in one empty folder, and its Python blocks share their names. In a console
block's output, `...` stands for any text. A block of another language whose first line is a comment holding
only a file name (`# home.yaml`, `; domain.pddl`) is saved under that name for the later blocks.
"""

import argparse
import doctest
import importlib
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from wayword.cli import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)[^\n]*\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FILE_NAME = re.compile(r"(?:#|;+) ([\w-]+\.\w+)\n")
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
PACKAGES = ["adapter", "agents", "arenas", "rewards", "robot", "routes", "teaching", "testing"]


def run_console(block, place):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    commands = COMMAND.findall(block)
    assert commands, f"{place}: a console block starts with `$ `"
    for command, shown in commands:
        done = subprocess.run(
            ["bash", "-c", command],
            env={**os.environ, "PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )
        report = f"{place}: `{command}` exited {done.returncode} and printed:\n{done.stdout}"
        if not shown.strip():
            assert done.returncode == 0, report
            continue
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, done.stdout, flags), report


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_blocks_of_a_page_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    text = page.read_text("utf-8")
    names = {"__name__": "__docs__"}
    for block in BLOCK.finditer(text):
        language, body = block.groups()
        line = text.count("\n", 0, block.start(2))
        if language == "console":
            run_console(body, f"{page.name}:{line}")
        elif language == "python":
            exec(compile("\n" * line + body, str(page), "exec"), names)
        elif named := FILE_NAME.match(body):
            Path(named[1]).write_text(body, "utf-8")


def test_the_readmes_first_command_prints_what_it_shows():
    (_, command), (_, shown), *_ = BLOCK.findall((ROOT / "README.md").read_text("utf-8"))
    run_console(f"$ {command.removeprefix('pip install . && ')}{shown}", "README.md")


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def leads_somewhere(page, path, anchor):
    target = page.parent / path if path else page
    if not (anchor and target.exists()):
        return target.exists()
    return anchor in {
        re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in HEADING.findall(prose(target))
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    assert [link for link in LINK.findall(prose(page)) if not leads_somewhere(page, *link)] == []


def test_the_readme_links_to_every_page():
    linked = {ROOT / path for path, _ in LINK.findall(prose(ROOT / "README.md"))}
    assert set((ROOT / "docs").rglob("*.md")) - linked == set()


def commands_and_options(name, parser):
    yield name
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for member, its_parser in action.choices.items():
                yield from commands_and_options(f"{name} {member}", its_parser)
        yield from (option for option in action.option_strings if option.startswith("--"))


def missing_from(names, *pages):
    """Each research page is the reference for its own feature."""
    text = "".join(prose(page) for page in PAGES if page.name in pages or page.parent.name == "research")
    return sorted({name for name in names if not re.search(rf"`(wayword\.)?{re.escape(name)}(?![\w-])", text)})


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_has_every_command_and_option(command):
    parser = argparse.ArgumentParser(add_help=False)
    importlib.import_module(f"wayword.cli.commands.{command}").add_options(parser)
    assert set(missing_from(commands_and_options(command, parser), "cli.md")) <= {"--help"}


@pytest.mark.parametrize("module", ["wayword", *(f"wayword.{name}" for name in PACKAGES)])
def test_the_reference_has_every_public_name(module):
    assert missing_from(importlib.import_module(module).__all__, "python.md", "testing.md") == []
