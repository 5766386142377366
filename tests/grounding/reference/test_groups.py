import pytest

import wayword
from tests.grounding.reference.meanings import meant

FOYER, DORM, LOFT = {"foyer light", "porch"}, {"light1", "light2"}, {"light3"}


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("switch off the lights", DORM),
        ("switch off my lights", DORM),
        ("switch off the lights in here", DORM),
        ("switch off all the lights", FOYER | DORM | LOFT),
        ("switch off the lights in the building", FOYER | DORM | LOFT),
        ("switch off the foyer lights", FOYER),
        ("switch off the foyer light", {"foyer light"}),
        ("switch off the dorm light", DORM),
        ("switch off the light in the dorm", DORM),
        ("switch off the dorm lighting", DORM),
        ("switch off the loft and foyer lights", FOYER | LOFT),
        ("switch off the lights in the loft and dorm", DORM | LOFT),
        ("switch off all the lights except the loft", FOYER | DORM),
        ("switch off all the lights except downstairs", DORM | LOFT),
        ("switch off the upstairs lights", LOFT),
        ("switch off the ground floor lights", FOYER),
        ("switch off the lights on the top floor", LOFT),
        ("go to the foyer and switch off the lights", FOYER),
        ("switch on the dorm heater", {"heater1"}),
        ("switch on the dorm heaters", {"heater1"}),
        ("close everything that is open", {"dorm door"}),
        ("open the loft", {"loft door"}),
        ("bring me the cutlery", {"fork", "spoon"}),
    ],
)
def test_places_stand_for_what_is_in_them(hostel, text, things):
    assert meant(text, hostel) == things


def test_here_and_upstairs_follow_the_speaker(hostel):
    downstairs = hostel.with_speaker("Dr. Lena Voss")
    assert meant("switch off the lights", downstairs) == FOYER
    assert meant("switch off the upstairs lights", downstairs) == DORM | LOFT
    assert meant("bring the rag", downstairs) == {"rag", "Dr. Lena Voss"}


def test_with_none_here_the_speaker_is_asked(hostel):
    assert meant("open the blinds", hostel, "confirm") == {"blind left", "blind right"}
    question = wayword.plan("switch off the lights", hostel.with_speaker("Kit"))
    assert {option.id for option in question.options} == {"foyer", "dorm", "loft"}
    assert question.answer("foyer").goal.count("switched_on") == 2


def test_a_ban_on_the_lights_covers_them_all(hostel):
    assert wayword.plan("switch off light3, but never switch off the lights", hostel).status == "impossible"


def test_fixed_things_that_differ_only_in_number_are_asked_about(hostel):
    assert {option.id for option in wayword.plan("switch on the socket", hostel).options} == {"socket 7", "socket 8"}


@pytest.mark.parametrize(
    ("text", "thing"),
    [
        ("go to the orange square", "loft"),
        ("go to orange", "loft"),
        ("pick up the orange", "orange"),
        ("go to 204", "cabin 204"),
        ("go to room 204", "cabin 204"),
        ("go to the east wing", "Wing - East"),
        ("switch on socket number 8", "socket 8"),
        ("open the left blind", "blind left"),
        ("go to Voss", "Dr. Lena Voss"),
        ("go to Lena", "Dr. Lena Voss"),
        ("go to doctor Voss", "Dr. Lena Voss"),
        ("go to the doctor", "Dr. Lena Voss"),
        ("go to the man", "Mr Idris"),
        ("go to the person who is nodding", "Kit"),
        ("go to the person who is holding up the sign", "Mr Idris"),
        ("bring me my tankard", "tankard"),
    ],
)
def test_names_as_people_say_them(hostel, text, thing):
    assert meant(text, hostel) == {thing}


def test_the_others_are_of_the_same_kind_and_not_of_the_same_room(hostel):
    assert meant("leave the foyer light on and switch off the others", hostel) == FOYER | DORM | LOFT


def test_the_room_of_a_thing_just_named_is_confirmed(hostel):
    assert meant("switch on socket 7, then switch off the lights in the room", hostel, "confirm") == FOYER | {
        "socket 7"
    }


def test_an_owner_answers_a_question():
    assert wayword.plan("bring me the book", wayword.load_world("flat")).answer("Nora's").goal == "placed(book2, me)"


def test_it_is_not_one_member_of_a_list(hostel):
    goal = wayword.plan("put the fork and the spoon on the tray and bring it to me", hostel).goal
    assert "placed(tray, me)" in goal


def test_an_exception_that_leaves_nothing_out_is_confirmed(hostel):
    assert meant("stamp all the crates except the tray", hostel, "confirm") == {"crate1", "crate2", "crate3"}


def test_one_and_the_other_share_out_a_group(hostel):
    result = wayword.plan("stamp the two lightest crates, put one on desk1 and put the other on desk2", hostel)
    assert {result.world.holder("crate2"), result.world.holder("crate3")} == {"desk1", "desk2"}
