import numpy as np

from wayword.grounding.listening.trimming import Trimmer
from wayword.learning.parser.listener.lessons import marked_words


def left(marked, choices, unknown=()):
    words, marks = marked_words(marked)
    scores = np.log(np.where(np.eye(3)[marks], 0.9, 0.05)).astype(np.float32)
    trimmer = Trimmer(words, scores, [place for place, word in enumerate(words) if word.text in unknown])
    return [" ".join(w.text for place, w in enumerate(words) if place not in dropped) for dropped in choices(trimmer)]


def test_a_remark_is_dropped_only_after_it_has_been_tried():
    assert left("[um] shut the gate {at nine}", Trimmer.marked) == ["shut the gate at nine", "shut the gate"]


def test_no_choice_leaves_an_unknown_word():
    choices = left("[um] shut the gate pronto", Trimmer.nearby, unknown={"um", "pronto"})
    assert choices[0] == "shut the gate"
    assert not any("pronto" in choice for choice in choices)


def test_a_part_of_a_job_is_a_whole_clause():
    assert left("oil the hinge and then shut the gate", Trimmer.parts, unknown={"oil"}) == ["shut the gate"]
