"""Checks that the labels agree with the small words that join jobs: "or", "not both", "even if", "but first"."""

from __future__ import annotations

from collections.abc import Sequence

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.neural.decoding import Frame, Labelling
from wayword.grounding.neural.labels import TIMES
from wayword.grounding.neural.mentions import Malformed
from wayword.grounding.neural.tokenizing import Word

_EARLIER = (("but", "first"), ("before", "that"), ("before", "all"), ("starting", "with"), ("beginning", "with"))
_NO_CONDITION = (("even", "if"), ("in", "case"))
_DELIVERING = ("bring", "give", "take", "put", "hand")
_SPELLS = frozenset({"day", "night", "morning", "afternoon", "evening", "week", "year"})  # "not eaten all day"
_NO_CHOICE = frozenset("rather better actually no not more less fewer greater any it i we you".split())  # noqa: SIM905


def check_connectives(words: Sequence[Word], labelling: Labelling) -> None:
    said = ["", *(word.text for word in words), "", ""]
    frames = labelling.frames
    for position, tag in labelling.loose.items():
        word, following = said[position], said[position + 1]
        before = next((frame for frame in frames[::-1] if frame.anchor < position), None)
        after = next((frame for frame in frames if frame.anchor > position), None)
        if word == "or" and following not in _NO_CHOICE and not _is_choice_kept(position, labelling, before, after):
            raise NotUnderstood('I cannot tell what "or" chooses between.')
        whole = {"both", "all"}.intersection(said[position + 1 : position + 3])
        if word in ("not", "n't", "nt") and whole and _SPELLS.isdisjoint(said[position + 2 : position + 4]):
            raise NotUnderstood(f'I cannot tell how far "not {min(whole)}" reaches.')
        if (word, following) == ("other", "way"):
            raise NotUnderstood('I cannot tell what "the other way" is.')
        if tag == "aside":
            continue
        is_delivery = said[position - 1] in ("and", "then") and word in _DELIVERING and following in ("it", "them")
        if is_delivery and position + 1 in labelling.loose and not _is_delivered(position, frames):
            raise Malformed(f'I cannot tell what "{word} {following}" is for.')
        if (word, following) in _NO_CONDITION and any(frame.tie == "if" for frame in frames):
            raise NotUnderstood(f'I cannot tell what "{word} {following}" governs.')
        is_way_back = word == "back" and following in ("via", "through") and after is frames[-1]
        if is_way_back and after and after.act == "go" and after.anchor == position + 2:
            raise NotUnderstood('I cannot tell where "back" is.')
        is_leave = word == "you" and following in ("can", "may") and after and after.verb == position + 2
        if is_leave and after and after.mood == "never" and said[after.verb] == "use":
            raise Malformed("That gives leave, and rules nothing out.")
        if following == "of" and TIMES.get(word, 0) > 1 and tag == "cue":
            raise NotUnderstood(f'I cannot choose "{word} of" those.')
        if (word, following) in _EARLIER and before and not _comes_first(after, frames, needed=following == "with"):
            raise NotUnderstood("I cannot tell what comes first.")
    if any(_tests_the_future(frame, frames, said) for frame in frames):
        raise NotUnderstood("I can only test where the robot is at the start.")
    if _is_mixed(frames):
        raise NotUnderstood('I cannot tell how "and" and "or" are grouped.')


def _is_choice_kept(position: int, labelling: Labelling, before: Frame | None, after: Frame | None) -> bool:
    if labelling.loose[position] == "aside":  # within a remark it is harmless, but not between that and a job
        return not after or all(labelling.loose.get(position + ahead) == "aside" for ahead in (1, 2))
    if not before or not after or before.order in ("not before", "once each") or after.order != "none":
        return True
    return before.mood == after.mood == "never" or "unless" in (before.tie, after.tie) or before.order != "none"


def _is_delivered(verb: int, frames: Sequence[Frame]) -> bool:
    """Whether a job has this verb, or the job before it is a delivery that it only restates."""
    earlier = [frame.act for frame in frames if frame.anchor < verb]
    return any(frame.verb == verb for frame in frames) or not earlier or earlier[-1] in ("put", "fetch", "other")


def _comes_first(job: Frame | None, frames: Sequence[Frame], *, needed: bool) -> bool:
    if job is None:
        return not needed
    return job.mood != "do" or any(frame.follows == job.anchor for frame in frames if frame.anchor < job.anchor)


def _tests_the_future(test: Frame, frames: Sequence[Frame], said: Sequence[str]) -> bool:
    """ "If you pass the office" is not "if you are in the office"."""
    is_condition = any(frame.depends == test.anchor and frame.tie in ("if", "unless") for frame in frames)
    return is_condition and test.act == "go" and {"are", "'re", "re", "is"}.isdisjoint(said[: test.anchor])


def _is_mixed(frames: Sequence[Frame]) -> bool:
    """A choice beside a job that is neither in it nor ordered against it."""
    unrelated = [frame for frame in frames if frame.mood == "do" and frame.order == "none"]
    return len(unrelated) > 1 and any(frame.order == "or" for frame in frames)
