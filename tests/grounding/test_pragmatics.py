import math

import pytest

from wayword.grounding.pragmatics import Scored, Trial, as_critic, pragmatic_listener, pragmatic_speaker, tune_weight

TRUE_OF = {"glasses": ["plain", "hatted"], "hat": ["hatted"]}


def literal_listener(word):
    return [Scored(face, 0.0) for face in reversed(TRUE_OF[word])]


def literal_speaker(face):
    return [Scored(word, 0.0) for word, faces in TRUE_OF.items() if face in faces]


def test_the_listener_draws_the_implicature():
    best, other = pragmatic_listener(literal_listener, as_critic(literal_speaker), weight=1)("glasses")
    assert (best.item, other.item) == ("plain", "hatted")
    assert math.exp(best.score) == pytest.approx(2 / 3)


def test_the_speaker_prefers_the_word_that_leaves_no_doubt():
    assert pragmatic_speaker(literal_speaker, as_critic(literal_listener), weight=0.5)("hatted")[0].item == "hat"


def test_weight_zero_is_the_base_side_alone():
    ranked = pragmatic_speaker(literal_speaker, None, weight=0)("hatted")
    assert [one.item for one in ranked] == ["glasses", "hat"]


def test_a_text_that_no_listener_follows_is_dropped():
    def liar(face):
        return [Scored("hat", 0.0)]

    assert pragmatic_speaker(liar, as_critic(literal_listener), weight=0.1)("plain") == []


def test_a_weight_out_of_range_is_refused():
    with pytest.raises(ValueError, match="between 0 and 1"):
        pragmatic_listener(literal_listener, as_critic(literal_speaker), weight=2)("hat")


def test_tuning_finds_the_mix_that_beats_either_side():
    critic_right = Trial([Scored(0, -1.0), Scored(1, -2.0)], [-4.0, -1.0])
    critic_wrong = Trial([Scored(1, -1.0), Scored(0, -4.0)], [-2.0, -1.0])
    assert 0.25 < tune_weight([critic_right, critic_wrong]) < 0.75
