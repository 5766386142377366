"""Messages, reports, guiding and following."""

import pytest

import wayword
from wayword.grounding.goals.acts.messages import spoken
from wayword.logic.instructions import Message


@pytest.mark.parametrize(
    ("text", "form", "asks", "said"),
    [
        ("he has a visitor", "statement", False, "You have a visitor."),
        ("she still worries about her bag", "statement", False, "You still worry about your bag."),
        ("I am waiting for him", "statement", False, "Ida says that they are waiting for you."),
        ("you are on your way", "statement", False, "I am on my way."),
        ("fetch his coat", "request", False, "Please fetch your coat."),
        ("whether she wants tea", "question", True, "Could you tell me whether you want tea?"),
        ("her name", "topic", True, "Could you tell me your name?"),
        ("he is late", "quotation", False, "He is late."),
    ],
)
def test_pronouns_are_turned_round(text, form, asks, said):
    assert spoken(Message(text, form), sender="Ida", asks=asks) == said


def test_a_job_for_someone_else_is_only_passed_on(deeds):
    assert deeds("tell Greta to turn on the oven") == ["say Greta Please turn on the oven."]


def test_he_may_be_someone_else_so_it_is_confirmed(lodge):
    assert wayword.plan("find Omar, then tell Greta that he is awake", lodge).status == "question"


def test_words_that_the_robot_lacks_are_not_made_up(lodge):
    assert wayword.plan("tell Greta a riddle", lodge).status != "plan"


def test_an_errand_looks_and_reports_to_whoever_is_named(deeds):
    *steps, tells = deeds("go to the galley, check whether the oven is on, and tell Omar")
    assert "look oven" in steps and tells.startswith("say Omar No")


def test_a_job_is_reported_once_it_is_done(deeds):
    assert deeds("turn on the oven and let me know") == ["switch_on oven", "say me I have done it."]


def test_a_check_that_fails_holds_up_the_job_after_it(lodge):
    assert wayword.plan("before you close the hatch, check that Omar is in the porch", lodge).status == "question"
    assert wayword.plan("before you close the hatch, check that Omar is in the den", lodge).status == "plan"


def test_a_closed_container_is_opened_to_be_looked_into(deeds):
    *steps, told = deeds("go to the galley and tell me what is in the locker")
    assert [step.split()[0] for step in steps] == ["open", "look", "close"] and "jar" in told


def test_what_the_job_will_change_is_not_reported_beforehand(lodge):
    assert wayword.plan("turn on the oven, then tell me whether it is on", lodge).status != "plan"


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("escort Greta to the loft", ["lead Greta", "leave Greta"]),
        (
            "tell Greta that she is wanted and take her to the porch",
            ["say Greta You are wanted.", "lead Greta", "leave Greta"],
        ),
        ("follow Greta to the porch", ["follow Greta porch"]),
        ("pick up the pie, then follow Greta", ["pick pie", "follow Greta"]),
    ],
)
def test_people_are_led_and_followed(deeds, text, steps):
    assert deeds(text) == steps


def test_a_delivery_goes_to_whoever_speaks(lodge, deeds):
    assert deeds("fetch the pie", lodge.with_speaker("Greta"))[-1] == "give pie Greta"
