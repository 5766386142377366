"""The manual's ```python and ```console blocks run, and the commands print what the pages say.

The blocks of one page run in order, in one empty folder, and its Python blocks share their names. In a console
block's output, `...` stands for any text. A block of another language whose first line is a comment holding
only a file name (`# home.yaml`, `; domain.pddl`) is saved under that name for the later blocks.
"""

import doctest
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)[^\n]*\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FILE_NAME = re.compile(r"(?:#|;+) ([\w-]+\.\w+)\n")
LINK = re.compile(r"\]\((?!\w+:|#)([^)#\s]+)")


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    assert [link for link in LINK.findall(prose) if not (page.parent / link).exists()] == []
