from dataclasses import replace

import pytest

import wayword
from wayword import InputError


@pytest.fixture(scope="module")
def house():
    return wayword.load_world("flat")


def test_a_plan_comes_with_its_goal_reading_and_next_world(house):
    result = wayword.plan("put the red mug in the sink, but stay out of the study", house)
    assert result.status == "plan"
    assert result.reading == "In the end the red mug is in the sink; the robot is never in the study."
    assert result.step_texts()[-1] == "put the red mug in the sink"
    assert (result.world.holder("mug1"), house.holder("mug1")) == ("sink", "shelf")
    assert wayword.plan_goal(result.goal, house).steps == result.steps
    assert result.to_json()["steps"][-1] == {"action": "put", "args": ["mug1", "sink"]}


@pytest.mark.parametrize("answer", ["mug2", "the blue one", "blue", "on the desk", "the one next to the laptop"])
def test_a_question_is_answered_by_id_or_in_english(house, answer):
    question = wayword.plan("bring me the mug", house)
    assert question.status == "question"
    assert [option.id for option in question.options] == ["mug1", "mug2"]
    assert question.answer(answer).goal == "placed(mug2, me)"


def test_questions_are_answered_in_order(house):
    result = wayword.plan("put the mug next to the book", house, answers=["mug2", "book1"])
    assert result.goal == "next_to(mug2, book1)"


def test_an_answer_that_fits_nothing_is_refused(house):
    with pytest.raises(InputError, match="mug1, mug2"):
        wayword.plan("bring me the mug", house).answer("the sofa")
    with pytest.raises(InputError, match="no question"):
        wayword.plan("open the fridge", house).answer("mug1")


def test_a_guess_is_owned_up_to(house):
    result = wayword.plan("bring me the mug", house, guess=True)
    assert result.world.holder("mug1") == "me"
    assert '"the mug"' in result.reading


def test_pronouns_reach_back_to_an_earlier_result(house):
    first = wayword.plan("pick up a mug", house)
    assert wayword.plan("put it on the bed", first.world, after=first).goal == "placed(mug1, bed)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("bring me the purple mug", "no purple mug"),
        ("bring me three mugs", "only 2"),
        ("put the sofa in the study", "the sofa cannot be carried"),
        ("turn off the knife", "the knife cannot be switched"),
        ("bring me the milk but never open the fridge", "the milk is in the fridge"),
        ("bring me the wine without entering the bedroom", "the cellar door is locked"),
        ("put the laptop in the sink", '"never put the laptop in the sink"'),
    ],
)
def test_what_is_impossible_says_why(house, text, cause):
    result = wayword.plan(text, house)
    assert result.status == "impossible"
    assert cause.lower() in result.message.lower()


def test_an_explanation_follows_doors_and_keys(house):
    assert wayword.plan("bring me the wine but do not open the drawer", house).message == (
        "There is no way for the wine to be with me if the drawer is never open: the wine is in the cellar; "
        "the cellar door is locked, and its key, the cellar key, is in the drawer in the bedroom; the drawer is closed."
    )
    moved = {("placed", "cellar key", "cellar"): True, ("in", "cellar key", "cellar"): True}
    gone = {fact: False for name in ("placed", "in") for fact in house.facts.matching(name, 0, "cellar key")}
    message = wayword.plan("bring me the wine", house.updated(gone | moved)).message
    assert message.endswith("the cellar door is locked, and its key, the cellar key, is inside.")


def test_a_prohibition_that_is_broken_at_the_start_is_read_back_so(house):
    assert wayword.plan("stay out of the hall", house).reading.startswith("The robot is in the hall at the start, but")


def test_a_rule_about_what_is_held_binds_on_the_way(house):
    careful = replace(house, rules=("never enter the bathroom unless you are holding the umbrella",))
    assert wayword.plan("go to the bathroom", careful).step_texts()[-2:] == [
        "pick up the umbrella",
        "go to the bathroom",
    ]


def test_a_rule_that_is_not_understood_is_an_error(house):
    with pytest.raises(InputError, match="zorb"):
        wayword.plan("open the fridge", replace(house, rules=("never zorb the mug",)))


def test_running_out_of_time_is_not_impossible(house):
    assert wayword.plan("bring me the wine", house, timeout=1e-9).status == "timeout"
    with pytest.raises(InputError, match="timeout"):
        wayword.plan("bring me the wine", house, timeout=0)


def test_steps_have_their_times_and_poses_where_the_world_gives_them():
    rooms = {"shop": {"position": [0, 0]}, "yard": {"position": [30, 0]}}
    passages = [{"between": ["shop", "yard"], "length": 30}]
    things = {"pail": {"in": "yard", "traits": ["portable"]}}
    world = wayword.load_world(
        {"rooms": rooms, "passages": passages, "things": things, "robot": {"in": "shop"}}, now="23:59"
    )
    first, second, _ = wayword.plan("pick up the pail", world).to_json()["steps"]
    assert (first["start"], first["time"], first["pose"]["x"]) == (0, "23:59:00", 30)
    assert (second["start"], second["time"]) == (30, "23:59:30")


def test_the_speaker_is_given_or_introduced():
    assert wayword.plan("bring me the apple", wayword.load_world("flat", speaker="Nora")).goal == "placed(apple, Nora)"
    flat = wayword.load_world("flat")
    assert wayword.plan("this is Nora, bring me the apple", flat).goal == "placed(apple, Nora)"
    with pytest.raises(wayword.InputError, match="Zed"):
        wayword.load_world("flat", speaker="Zed")


def test_a_report_of_a_fault_changes_the_plan():
    flat = wayword.load_world("flat")
    result = wayword.plan("bring me a mug, the blue one is broken", flat)
    assert (result.status, result.world.holder("mug1")) == ("plan", "me")
    assert wayword.plan("bring me a mug, the red one is broken", flat).world.holder("mug2") == "me"


def test_a_step_that_only_gets_round_a_rule_is_confirmed():
    things = {
        "tea": {"in": "kitchen", "hot": True, "traits": ["portable"]},
        "fridge": {"in": "kitchen"},
        "Lily": {"in": "kitchen", "type": "person"},
    }
    house = {"rooms": ["kitchen"], "things": things, "robot": {"in": "kitchen"}}
    result = wayword.plan("give Lily the tea", wayword.load_world(house | {"rules": ["never give Lily anything hot"]}))
    assert result.status == "question"
    assert "To keep the rules I would also cool the tea" in result.message
