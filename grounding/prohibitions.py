"""Takes the prohibitions out of a text, for a reader that would not know one."""

from __future__ import annotations

import re
from dataclasses import replace

from wayword.grammar.generate.from_trees import say, sentence
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.exact import ExactReader
from wayword.grounding.neural.labels import DENIALS
from wayword.grounding.outcomes import Grounded
from wayword.logic.formulas import Formula, all_of
from wayword.logic.instructions import Keep, Never, Together

_DENIAL = "|".join(sorted(DENIALS - {"bar", "nt", "n't"}))  # a bar is more often a place
_MAY_FORBID = re.compile(
    rf"\b(?:{_DENIAL}|\w+n['\u2019]t|dont|cant|mustnt|shouldnt"
    r"|(?:stay|keep|steer)\w* (?:\w+ ){0,3}?(?:out|off|away|clear)"
    r"|off.limits|out of bounds|instead of|rather than|other than|skip\w*|bypass\w*|refrain\w*)\b",
    re.IGNORECASE,
)
_BREAK = re.compile(r"[.!?;,]+(?!\w)\s*(?:(?:but|and)\b)?|\b(?:but|and)\b", re.IGNORECASE)
_SENTENCE = re.compile(r".+?(?:[.!?]+(?!\w)|$)", re.DOTALL)


def set_apart(exact: ExactReader) -> tuple[str, Formula, list[str]]:
    """The rest of the text, its prohibitions, and each said back. Raises NotUnderstood if one may be left in the rest.

    A prohibition must run to the end of its sentence: in "don't turn left, or go on", a part would be the wrong one.
    """
    rest, bans = [], []
    for said in _SENTENCE.findall(exact.text):
        request, ban = _divided(replace(exact, text=said))
        rest.append(request)
        bans += [ban] if ban else []
    goal = all_of(ban.goal for ban in bans)
    return "".join(rest).strip(), goal, [sentence(say(ban.instruction)) for ban in bans]


def _divided(exact: ExactReader) -> tuple[str, Grounded | None]:
    said = exact.text
    if not (denial := _MAY_FORBID.search(said)):
        return said, None
    breaks = [found.span() for found in _BREAK.finditer(said, 0, denial.start())]
    end, start = breaks[-1] if breaks else (0, 0)
    if ban := _as_ban(replace(exact, text=said[start:])):
        return said[:end].rstrip() + "." * bool(end), ban
    raise NotUnderstood(f'A trained reader might miss what "{denial[0]}" rules out: say that in a sentence of its own.')


def _as_ban(exact: ExactReader) -> Grounded | None:
    reading = exact.read()
    outcome = reading.outcome
    if not isinstance(outcome, Grounded) or outcome.questions or reading.doubts or len(reading.utterances) > 1:
        return None
    parts = reading.tree.parts if isinstance(reading.tree, Together) else (reading.tree,)
    return outcome if all(isinstance(part, Never | Keep) for part in parts) else None
