"""Property tests draw the same cases on every run. `--hypothesis-profile explore` draws many new ones."""

import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from wayword.planner.engines import registry as engines

# Test workers share the cores, and torch's threads spin while they wait for one.
os.environ["OMP_NUM_THREADS"] = "1"
# Commands that the tests start run the checkout too, and not an installed copy.
os.environ["PYTHONPATH"] = str(Path(__file__).parent.parent)

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.register_profile("explore", settings.get_profile("seeded"), derandomize=False, max_examples=1000)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # A full collection over torch and every test module would use up some test's time limit.


@pytest.fixture(autouse=True)
def weigh_jobs_at_leisure(monkeypatch):
    """Which jobs share a trip must not depend on how busy the machine is."""
    monkeypatch.setattr("wayword.session.dispatcher._LOOKAHEAD", 10.0)


@pytest.fixture(autouse=True)
def forget_registered_engines(monkeypatch):
    monkeypatch.setattr(engines, "ENGINES", dict(engines.ENGINES))
