"""A clause under another, by "if", "unless", "when", "while", "until", "before" or "after"."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, TypeGuard

from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.trees.frames import with_object
from wayword.grammar.trees.legs import once_done, points_back
from wayword.grammar.trees.phrases import AnyOf, AnyOne, Each, Visit, is_plural, with_properties
from wayword.grammar.trees.route_clauses import (
    is_passage,
    is_visit,
    likeliest,
)
from wayword.grammar.trees.sequencing import Marked
from wayword.grammar.words.closed_classes import Anything
from wayword.logic.instructions import (
    YOU,
    AtEnd,
    Be,
    Clause,
    Description,
    Do,
    If,
    InOrder,
    Keep,
    Never,
    Node,
    Pronoun,
    Property,
    Several,
    Tell,
    Together,
    nodes,
    rewrite,
    together,
)

_ERRANDS = frozenset({"fetch", "bring", "get", "put", "take", "deliver", "go", "move"})  # "keep it shut while you ..."
_OF_CONTAINERS = frozenset({"open", "closed", "shut", "locked", "unlocked", "empty", "on", "off"})


def conditional(word: str, condition: Clause, main: Clause, rest: list[Marked], *, said_backwards: bool) -> Clause:
    if word == "if":
        condition, main = _about_all(condition, main)
    condition = rewrite(condition, existential)
    other = rest[0].clause if rest else None
    if rest and rest[0].mark != "else" and word != "unless":
        raise NotUnderstood(f'I cannot tell which case "{rest[0].mark}" means.')
    if other is None and (narrowed := _for_each(condition, main, negated=word == "unless")):
        return narrowed
    if other is None and isinstance(main, Never) and is_about_robot(fact := likeliest(condition)):
        # What the robot holds changes on the way, so the prohibition binds then too.
        meanwhile = replace(main, body=Together((main.body, (denied(fact) if word == "unless" else None) or fact)))
        then, otherwise = (main, None) if word == "if" else (None, main)
        return Together((If(condition, then, otherwise, said_backwards), meanwhile))
    if word == "unless":
        return If(condition, other, main, said_backwards, otherwise_first=other is not None)
    return If(condition, main, other, said_backwards)


def _about_all(condition: Clause, main: Clause) -> tuple[Clause, Clause]:
    """ "If any mug is dirty, wash it" is "if any mugs are dirty, wash them"."""
    said = likeliest(condition)
    jobs = [likeliest(part) for part in (main.parts if isinstance(main, Together | InOrder) else [main])]
    if not isinstance(said, Be) or not isinstance(said.subject, AnyOne | Anything) or not _is_on_it(jobs[0]):
        return condition, main
    if any(isinstance(job, Do) and job.roles[1:] and any(map(_is_on_it, jobs[i + 1 :])) for i, job in enumerate(jobs)):
        raise Ambiguous('I cannot tell whether "it" is each of them: say "them", or name it.')
    every = AnyOf(said.subject.noun, "all", (*said.subject.properties, *said.properties))
    return Be(every), rewrite(main, lambda node: with_object(node, Pronoun("them")) if _is_on_it(node) else node)


def _is_on_it(node: Node) -> TypeGuard[Do]:
    return isinstance(node, Do) and node.filler("object") == Pronoun("it")


def _for_each(condition: Clause, main: Clause, *, negated: bool) -> Clause | None:
    """ "Wash each plate if it is dirty" is about the dirty plates, and so is "never use a plate if it is dirty"."""
    job = likeliest(main.body if isinstance(main, Never) else main)
    if not isinstance(condition, Be) or condition.subject != Pronoun("it") or not isinstance(job, Do):
        return None
    every, (test, *more) = job.filler("object"), condition.properties
    is_any = isinstance(main, Never) and isinstance(every, Description) and every.determiner == "a"
    if not isinstance(every, Description) or not (is_any or isinstance(every, Each | AnyOne)):
        return None
    if len(job.roles) > 1 and test.word in _OF_CONTAINERS:
        return None
    if negated and more:
        raise Ambiguous('I cannot tell how far "unless" reaches.')
    tests = [replace(test, negated=test.negated != negated), *more]

    def narrowed(node: Node) -> Node:
        if not isinstance(node, Description) or type(node) is not type(every) or node.noun != every.noun:
            return node
        return with_properties(node if is_any else replace(node, determiner="all"), tests)

    return rewrite(main, narrowed)


def ordered(main: Clause, word: str, other: Clause, *, main_first: bool) -> Clause:
    """ "main after other", "main until other" and the like. `main_first` is the order of the words."""
    main = _as_ban(main)
    is_carrying = isinstance(other, Do) and other.verb in ("hold", "carry") and len(other.roles) == 1
    if word in ("when", "while") and (is_carrying or _is_state(other)) and (ban := _way_ruled_out(main)):
        main = ban  # "take the stairs, not the lift, when carrying it"
    if word == "when" and is_carrying and isinstance(main, Never):
        word = "while"
    if word == "when" and isinstance(main, Keep) and _is_state(other) and YOU not in nodes(other):
        word = "while"
    if word == "while" and isinstance(main, Keep | Be) and _is_state(other) and not is_about_robot(other):
        kept = main if isinstance(main, Be) else None if main.until else main.body
        main = Never(contrary) if kept and (contrary := denied(kept)) else main
    if word == "when":
        meanwhile = isinstance(main, Never) and (_is_state(other) or (is_visit(main.body) and is_visit(other)))
        word = "while" if meanwhile else "after"
        errand = likeliest(other)
        if isinstance(main, Never) and not meanwhile and isinstance(errand, Do) and errand.verb in _ERRANDS:
            raise Ambiguous('I cannot tell whether what follows "when" is asked for too: say "while" or "after".')
        if not meanwhile and _is_state(other) and YOU not in nodes(other):
            raise Ambiguous('I cannot tell whether "when" asks me to bring that about: say "if" or "after you ...".')
    if word == "before" and not isinstance(main, Never | Keep) and _is_state(other) and YOU not in nodes(other):
        raise Ambiguous('I cannot tell whether what follows "before" is asked for too.')  # "before it gets cold"
    if isinstance(main, Tell) and main.content is None and _is_state(other):
        raise NotUnderstood("I cannot watch for that, but I can tell you whether it is so now.", "unsupported")
    if word == "until" and is_passage(main) and is_visit(other):  # "go through the hall until you reach the study"
        word = "before"
    if word == "while" and isinstance(other, Do) and is_carrying:
        other = Be(YOU, (Property("has", other.roles[0].filler),))
    if isinstance(main, Together) and all(isinstance(part, Never | Keep) for part in main.parts):
        return Together(tuple(ordered(part, word, other, main_first=main_first) for part in main.parts))
    if isinstance(main, AtEnd) and word == "while" and not main.undisturbed:  # "never leave it open while ..."
        match likeliest(main.body):
            case Be(subject, (state,)) if state.negated:
                main = Never(Be(subject, (replace(state, negated=False),)))
            case _:
                raise NotUnderstood('I cannot use "while" with that kind of clause.')
    if isinstance(main, AtEnd) and main.undisturbed and word == "until":
        main = Keep(main.body)
    if isinstance(main, Do) and main.verb in ("hold", "carry") and len(main.roles) == 1 and word == "until":
        main = Keep(Do("pick up", main.roles))
    if isinstance(main, Never | Keep) and word in ("until", "before") and main.until is None:
        return replace(main, until=rewrite(other, existential))
    if isinstance(main, Never) and word == "while" and _is_state(other):
        if isinstance(other, Be) and other.properties == (Property("in", Description("room")),):  # "in the room"
            other = Be(YOU, (Property("in same room as", other.subject),))
        return replace(main, body=Together((main.body, other)))
    if isinstance(main, Never) and word in ("after", "right after"):
        return replace(main, body=InOrder((other, main.body), word == "right after", main_first))
    if isinstance(main, Together) and isinstance(main.parts[0], Never) and word == "after" and not main_first:
        limit, *jobs = main.parts  # "after a, avoid b and go to c"
        if not points_back(main):
            return Together((InOrder((other, together(jobs))), once_done(limit, other)))
    if isinstance(main, Together) and isinstance(main.parts[-1], Never) and word == "until":
        return Together((*main.parts[:-1], ordered(main.parts[-1], word, other, main_first=main_first)))
    is_errand = isinstance(other, Visit) or (isinstance(other, Do) and other.verb in _ERRANDS)
    if word == "while" and not isinstance(main, Never) and (isinstance(other, Keep) or is_about_robot(other)):
        if not isinstance(other, Keep):  # it is picked up first, and then kept
            main, other = InOrder((other, main), said_backwards=main_first), Keep(other)
        return Together((other, main)[:: -1 if main_first else 1])
    if word == "while" and isinstance(main, Never | Keep) and is_errand:
        return Together((main, other)[:: 1 if main_first else -1])
    if word in ("until", "while") or isinstance(main, Never | Keep):
        raise NotUnderstood(f'I cannot use "{word}" with that kind of clause.')
    immediately = word.startswith("right")
    if word.endswith("after"):
        return InOrder((other, main), immediately, said_backwards=main_first, said_with_after=True)
    return InOrder((main, other), immediately, said_backwards=not main_first)


def _as_ban(clause: Clause) -> Clause:
    """ "Pick nothing up" is "never pick anything up", which an "after" or an "until" can limit."""
    job = likeliest(clause)
    none = job.filler("object") if isinstance(job, Do) else None
    if not isinstance(job, Do) or not isinstance(none, Description) or (none.determiner, none.count) != ("no", 1):
        return clause
    return Never(with_object(job, replace(none, determiner="a")))


def _way_ruled_out(clause: Clause) -> Clause | None:
    match clause:
        case Together((way, Never() as ban)) if is_passage(way):
            return ban
    return None


def denied(fact: Clause) -> Be | None:
    """The contrary of a plain state: of "all are on", that one is not."""
    if not isinstance(fact, Be) or len(fact.properties) != 1:
        return None
    subject, state = fact.subject, replace(fact.properties[0], negated=not fact.properties[0].negated)
    match subject:
        case Description(noun, "a" | "no" as determiner, properties, 1):
            return Be(Description(noun, "no" if determiner == "a" else "a", properties), fact.properties)
        case Description(noun, "all", properties):
            return Be(Description(noun, "a", properties), (state,))
        case Several(parts, either) if not any(map(is_plural, parts)):
            return Be(Several(parts, not either), (state,))
    return None if is_plural(subject) or isinstance(subject, Several) else Be(subject, (state,))


def _is_state(clause: Clause) -> bool:
    return not any(isinstance(node, Do) for node in nodes(clause))


def is_about_robot(clause: Clause) -> bool:
    return isinstance(clause, Be) and clause.subject == YOU and clause.properties[0].word in ("has", "holds", "carries")


def existential(node: Any) -> Any:
    """As a condition, "any lamps are on" is "there are lamps that are on"."""
    is_any = isinstance(node, Be) and isinstance(node.subject, AnyOf)
    return Be(with_properties(node.subject, node.properties)) if is_any else node
