from pathlib import Path

import pytest

import wayword
from wayword.worlds.lexicon.vocabulary import lexicon_of


@pytest.fixture(scope="session")
def clinic():
    return lexicon_of(wayword.load_world(Path(__file__).parent / "clinic.yaml"))
