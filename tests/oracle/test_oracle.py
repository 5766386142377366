from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.oracle.cases import house_data
from tests.oracle.house import House
from tests.oracle.judge import Judge
from tests.oracle.meaning import Job, Reading
from tests.oracle.trial import AGREED, trials
from wayword.logic.instructions import OBJECT, Description, Do, Never, Role


@settings(max_examples=20)
@given(st.integers(0, 2**32))
def test_hypothesis_finds_no_disagreement(seed):
    assert [verdict for verdict in trials(Random(seed), 3, timeout=0.5) if verdict.outcome == "disagreement"] == []


def test_a_seeded_sample_is_mostly_judged_and_never_wrong():
    tally = Counter(verdict.outcome for seed in (1, 2, 4, 5, 6) for verdict in trials(Random(seed), 10, timeout=5))
    assert tally["disagreement"] == 0 and sum(tally[each] for each in AGREED) >= 45


@pytest.fixture
def house():
    data = house_data(Random(0))
    for name in "lamp1", "lamp2":
        data["things"][name] |= {"in": data["robot"]["in"], "switched_on": False}
    return House(data)


def switching(*lamps):
    return [step for lamp in lamps for step in (("go", lamp), ("switch_on", lamp))]


def test_the_judge_sees_a_job_out_of_turn_or_left_out(house):
    reading = Reading((Job("turn on", "lamp1"), Job("turn on", "lamp2")), frozenset({(0, 1)}))
    judge = Judge(house, reading, [], strict=False)
    assert judge.fault(switching("lamp1", "lamp2")) is None
    assert "before its turn" in judge.fault(switching("lamp2", "lamp1"))
    assert "never met" in judge.fault(switching("lamp1"))


def test_the_search_finds_a_plan_unless_a_rule_forbids_it(house):
    reading = Reading((Job("turn on", "lamp1"),))
    rule = Never(Do("turn on", (Role(OBJECT, Description("lamp", "a")),)))
    assert list(Judge(house, reading, [], strict=True).search()) == switching("lamp1")
    assert Judge(house, reading, [rule], strict=True).search() is None


@pytest.mark.parametrize("seed", [500109, 800917, 1102512, 2001855])
def test_series_that_once_went_out_of_turn(seed):
    assert [verdict for verdict in trials(Random(seed), 10, timeout=5) if verdict.outcome == "disagreement"] == []
