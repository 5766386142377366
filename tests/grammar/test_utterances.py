import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.grammar.examples import examples, likeliest, shown
from wayword.grammar.generate.from_trees import say
from wayword.grammar.parsing import NotUnderstood, parse, parse_reference, parse_utterances
from wayword.logic.edits import readings_of
from wayword.logic.instructions import outline
from wayword.logic.utterances import Change, Order, Phrase, Report, Rule, Signal, WorldQuestion

READ = examples("orders", "errands", "questions", "talk")
WORDS = sorted({word for said, _ in READ for word in said.split()})


def first(text, lexicon, **options):
    return next(parse_utterances(text, lexicon, **options))


@pytest.mark.parametrize(("said", "meaning"), READ)
def test_meaning(clinic, said, meaning):
    assert shown(first(said, clinic).utterances) == meaning


@pytest.mark.parametrize(("said", "meaning"), examples("not_requests"))
def test_no_reading_of_a_non_request_is_an_order(clinic, said, meaning):
    try:
        parses = list(parse_utterances(said, clinic))
    except NotUnderstood:
        parses = []
    assert not any(isinstance(each, Order | Rule) for utterances, _ in parses for each in utterances)
    assert (shown(parses[0].utterances) if parses else "refused") == meaning


@pytest.mark.parametrize("padded", ["um, {}", "okay so uh {}", "hey robot, {}"])
def test_a_filler_changes_nothing(clinic, padded):
    for said, meaning in examples("orders", "errands", "questions"):
        assert shown(first(padded.format(said), clinic).utterances) == meaning, said


def words_of(tree):
    """What a tree says, whatever the order of its roles."""
    return sorted(re.findall(r"[\w.]+", outline(likeliest(tree)).replace("at there", "in there")))


def test_a_tree_said_in_english_reads_back_as_itself(clinic):
    for said, _ in READ:
        for utterance in first(said, clinic).utterances:
            if isinstance(utterance, Order | Rule | WorldQuestion):
                tree = likeliest(utterance.clause)
                again = [each.clause for parse in parse_utterances(say(tree), clinic) for each in parse.utterances]
                assert words_of(tree) in [words_of(reading) for each in again for reading in readings_of(each)], say(
                    tree
                )


def test_what_is_passed_over_is_pointed_at(clinic):
    text = "Um, bring me the red, no sorry, the blue cup please, thanks"
    assert [text[start:end] for start, end in first(text, clinic).passed_over] == [
        "Um",
        "the red, no sorry,",
        "please",
        ", thanks",
    ]


def test_respelt_spans_are_read_in_their_place_and_a_refusal_points_into_the_original(clinic):
    text = "brnig me the pear, I'm famished, and the zorb"
    mended = {(0, 5): "bring", (17, 32): ""}
    with pytest.raises(NotUnderstood) as refusal:
        first(text, clinic, respelt=mended)
    assert (refusal.value.code, text[slice(*refusal.value.span)]) == ("unknown word", "zorb")
    mended[41, 45] = "spoon"
    assert shown(first(text, clinic, respelt=mended).utterances) == "Order bring(to: me, (the pear and the spoon))"


@pytest.mark.parametrize(
    ("said", "code", "advice"),
    [
        ("", "empty", "empty"),
        ("put the pear", "meaning", 'You could say "put the pear'),
        ("open the fridge and", "incomplete", "missing after"),
        ("open the the of fridge", "syntax", 'but not "of fridge"'),
        ("keep going between the foyer and the galley", "endless", "keep going"),
        ("the fridge is open", "no request", "says how things are"),
        ("bring me the pear, or the spoon if the fridge is open", "ambiguous", "otherwise"),
        ("tell Otto to wash the cup and then put it away", "ambiguous", "quotation marks"),
        ("turn off the heater when the fridge is open", "ambiguous", '"if"'),
        ("don't open both cups", "ambiguous", "neither"),
        ("go to the galley first and the foyer last, and visit the surgery", "ambiguous", '"last"'),
        ("the cups should not both be washed", "ambiguous", "not both"),
        ("do not stop going to the galley", "endless", "stop going"),
        ("throw the pear at Otto", "unsupported", '"at"'),
        ("turn off the heater, Otto needs the leash", "meaning", "only a reason"),
    ],
)
def test_a_refusal_has_a_code_and_says_what_would_help(clinic, said, code, advice):
    with pytest.raises(NotUnderstood, match=advice) as refusal:
        next(parse(said, clinic))
    assert refusal.value.code == code


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("no, the blue one", Change),
        ("put it on the bench instead", Change),
        ("wash it first", Change),
        ("with a spoon", Change),
        ("also bring me the pear", Order),
        ("drop everything and open the fridge", Order),
        ("now the spoon", Phrase),
        ("he's in the galley", Report),
        ("forget about the pear", Signal),
        ("where is it", WorldQuestion),
    ],
)
def test_beside_an_instruction_only_marked_words_are_a_change(clinic, said, kind):
    assert [type(each) for each in first(said, clinic, changing=True).utterances] == [kind]


def test_a_noun_phrase_is_read_alone(clinic):
    assert shown([Phrase(tuple(parse_reference("the one on the shelf, please", clinic)))]) == (
        "Phrase the one [on the shelf]"
    )


@settings(max_examples=100, deadline=None)
@given(words=st.lists(st.sampled_from(WORDS), max_size=12), changing=st.booleans())
def test_any_words_are_read_or_refused(clinic, words, changing):
    text = " ".join(words)
    try:
        assert list(parse_utterances(text, clinic, changing=changing))
    except NotUnderstood as refusal:
        assert refusal.span is None or 0 <= refusal.span.start < refusal.span.end <= len(text)
