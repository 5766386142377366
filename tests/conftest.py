"""Property tests draw the same cases on every run. `--hypothesis-profile explore` draws many new ones."""

import os

import pytest
from hypothesis import HealthCheck, settings

from wayword.planner import engines

# Test workers share the cores, and torch's threads spin while they wait for one.
os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.register_profile("explore", settings.get_profile("seeded"), derandomize=False, max_examples=1000)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def forget_registered_engines(monkeypatch):
    monkeypatch.setattr(engines, "ENGINES", dict(engines.ENGINES))
