from pathlib import Path

import pytest

import wayword


@pytest.fixture(scope="session")
def hostel():
    return wayword.load_world(Path(__file__).with_name("hostel.yaml"))
