"""Property tests draw the same cases on every run. `--hypothesis-profile explore` draws many new ones."""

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


@pytest.fixture(autouse=True)
def forget_registered_engines(monkeypatch):
    monkeypatch.setattr(engines, "ENGINES", dict(engines.ENGINES))
