import os
import signal
import subprocess
import sys

import pytest

from wayword.logic.errors import InputError
from wayword.teaching.words.lexicon_files import continued
from wayword.worlds.files import read_text, write_text
from wayword.worlds.formats import load_world


def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    (target := tmp_path / "house.yaml").write_text("old")
    target.chmod(0o600)
    (link := tmp_path / "link.yaml").symlink_to(target)
    write_text(link, "new")
    assert (target.read_text(), target.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_text(pipe, "words")
    assert (os.read(reader, 10), pipe.is_fifo()) == (b"words", True)
    os.close(reader)


def test_a_stream_is_held_to_the_limit():
    reader, writer = os.pipe()
    os.write(writer, b"x" * 50_000)  # and never closed while it is read
    with pytest.raises(InputError, match="more than 10 bytes"):
        read_text(f"/dev/fd/{reader}", 10)
    os.close(reader)
    os.close(writer)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_mid_write_leaves_the_old_file_and_no_draft(tmp_path, stop):
    (tmp_path / "words.yaml").write_text("mine")
    program = (
        "import os, signal, sys, wayword.cli;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"os.fsync = lambda _: signal.raise_signal({stop:d});"
        "sys.exit(wayword.cli.main())"
    )
    command = [sys.executable, "-c", program, "lexicon", "--world", "flat", "--out", "words.yaml", "--force"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (done.returncode, b"Traceback" in done.stderr) == (128 + stop, False)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("words.yaml", "mine")]


def test_an_existing_out_file_never_hides_the_lexicon_that_was_given(tmp_path):
    (given := tmp_path / "given.yaml").write_text("names: {mug1: beaker}")
    (out := tmp_path / "out.yaml").write_text("version: 1")
    world = load_world("flat", lexicon=given)
    with pytest.raises(InputError, match=r"lacks words of .*given\.yaml"):
        continued(world, out)
    out.write_text("names: {mug1: beaker, mug2: tankard}")
    assert continued(world, out).lexicon_source == str(out)
