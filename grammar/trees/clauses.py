"""Clauses: one method for each rule of the grammar from the verb upwards."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile
from typing import Any

from wayword.grammar.lattice import Match
from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.trees import route_clauses as routes
from wayword.grammar.trees.complements import Strands
from wayword.grammar.trees.frames import AGENT, again, with_object
from wayword.grammar.trees.legs import points_back, until_done
from wayword.grammar.trees.phrases import AnyOne, Piece, coordinate, misfit, whole_phrase, with_properties
from wayword.grammar.trees.repeats import repeated
from wayword.grammar.trees.sequencing import LIKEWISE, Item, Marked, inside, sequence, unmarked
from wayword.grammar.trees.statements import NO_STRANDS, StatementBuilder
from wayword.grammar.trees.subordinates import conditional, ordered
from wayword.grammar.trees.tails import one_by_one, with_tail
from wayword.grammar.words.closed_classes import EMPTYING, GIVING, THING, Anything, Repeats
from wayword.logic.edits import readings_of
from wayword.logic.instructions import (
    OBJECT,
    YOU,
    Be,
    Behind,
    Clause,
    Description,
    Do,
    Either,
    If,
    InOrder,
    Keep,
    Never,
    Property,
    Reference,
    Role,
    Several,
    Tell,
    Together,
    Unsettled,
    nodes,
    rewrite,
    unsettled,
)

# Closing words with no bearing on order.
_UNMARKED = ("", "too", "at once", "again", "behind", "urgent", "courtesy", "respectively", "singly", "forever")


class ClauseBuilder(StatementBuilder):
    is_rule = False  # the text is a standing rule, so it neither asks for a job nor reports anything

    def joints(self, tokens: list[Match]) -> list[str]:
        return ["and" if token.value in ("courtesy", "urgent", "always") else token.value for token in tokens]

    def series(self, parts: list[Any]) -> list[Item]:
        items, joints = [], []
        for part in parts:
            if isinstance(part, list):
                joints = part
            else:
                items.append(Item(tuple(joints), *(part if isinstance(part, Marked) else (part, ""))))
        return items

    def otherwise(self, parts: list[Any]) -> Marked:
        items: list[Item] = parts[1] if isinstance(parts[1], list) else []
        if len(items) == 1 and items[0].mark == "first":  # "... otherwise wash it first"
            raise NotUnderstood('I cannot tell what follows that which is done "first".')
        if len(items) == 2 and items[1].joints == (",", "and", "then"):
            raise Ambiguous('I cannot tell whether what follows "and then" is for both cases.')
        return Marked(sequence(parts[1]) if isinstance(parts[1], list) else parts[1], parts[0].value)

    def check(self, parts: list[Any]) -> Clause:
        return conditional("if", parts[0], sequence(parts[1]), parts[2:], said_backwards=False)

    def check_not(self, parts: list[Any]) -> Clause:
        return conditional("unless", parts[0], sequence(parts[2]), [], said_backwards=False)

    def on_the_way_to(self, parts: list[Any]) -> Clause:
        return self._while_going(sequence(parts[1]), parts[0], said_backwards=True)

    def on_the_way_last(self, parts: list[Any]) -> Any:
        return inside(parts[0], lambda main: self._while_going(main, parts[1], said_backwards=False))

    def _while_going(self, main: Clause, place: list[Piece], *, said_backwards: bool) -> Clause:
        going = self._job("go", Strands([[Piece("link", replace(place[0].says, word="to")), *place[1:]]], []))
        if isinstance(main, Never):
            return Together((until_done(main, going), going))
        return InOrder((main, going), said_backwards=said_backwards)

    def on_the_way(self, parts: list[Any]) -> Any:
        return inside(parts[0], lambda main: InOrder((parts[1], main), said_backwards=True))

    def and_then(self, parts: list[Any]) -> Any:
        last = with_tail(parts[1], "behind")
        last = rewrite(last, lambda node: node.body if isinstance(node, Behind) else node)
        return inside(parts[0], lambda main: InOrder((main, last)))

    def in_doing_so(self, parts: list[Any]) -> Any:
        """ "Fetch it, entering no bedroom", "clear the desk, putting the pens in the jar"."""
        main, deeds = routes.likeliest(unmarked(parts[0])), [n for n in nodes(parts[1]) if isinstance(n, Do)]
        said = (node for deed in deeds[:1] for role in deed.roles[:1] for node in nodes(role))
        is_limit = next((node.determiner for node in said if isinstance(node, Description)), "") == "no"
        is_emptying = isinstance(main, Do) and main.verb in (*EMPTYING, "unload")
        if not (is_limit or (is_emptying and all(deed.verb in ("put", "place") for deed in deeds))):
            raise misfit()
        return inside(parts[0], lambda job: Together((job, parts[1])))

    def by_doing(self, parts: list[Any]) -> Marked:
        return Marked(parts[1], parts[0].value)

    def nothing(self, _: list[Any]) -> Clause:
        return Together(())

    def shared_object(self, parts: list[Any]) -> Clause:
        """ "Wash and slice the apple" is "wash the apple and slice it"."""
        verbs, last = [token.value for token in parts[:-1:2]], self._job(parts[-2].value, parts[-1])
        readings: list[Clause] = []
        for reading in last.readings if isinstance(last, Unsettled) else [last]:
            if isinstance(reading, Do) and (subject := reading.filler(OBJECT)):
                middle = (Do(verb, (Role(OBJECT, again(subject)),)) for verb in verbs[1:-1])
                jobs = (Do(verbs[0], (Role(OBJECT, subject),)), *middle, with_object(reading, again(subject)))
                readings.append(InOrder(jobs) if parts[-3].value == "then" else Together(jobs))
        if not readings or not all(self._lexicon.accepts(verb, {OBJECT}) for verb in verbs[:-1]):
            raise NotUnderstood(f'I cannot tell what to "{verbs[0]}".')
        return unsettled(readings)

    def with_kept(self, parts: list[Any]) -> Any:
        return inside(parts[0], lambda main: Together((main, Keep(Be(parts[1], (parts[2].says,))))))

    def hold_on_to(self, parts: list[Strands]) -> Clause:
        return Keep(self._job("pick up", parts[0]))

    def if_first(self, parts: list[Any]) -> Clause | Marked:
        """The condition reaches to the end of the sentence, or to "and if" or "in any case".

        What is done "first" if need be comes before a job that is done in any case.
        """
        items: list[Item] = parts[2]
        if (items[0].mark == "first" or "first" in items[0].joints) and not parts[3:]:
            only = conditional(parts[0].value, parts[1], items[0].clause, [], said_backwards=False)
            if len(items) == 1:
                return Marked(only, "first")
            if items[0].mark == "first":
                return sequence([Item((), only, "first"), *items[1:]])
        end = next((i for i, item in enumerate(items) if i and _starts_afresh(item) and not parts[3:]), len(items))
        first = conditional(parts[0].value, parts[1], sequence(items[:end]), parts[3:], said_backwards=False)
        return sequence([Item((), first, ""), *items[end:]])

    def except_first(self, parts: list[Any]) -> Clause:
        exception, clause = self.exception(parts[:-1]).says, sequence(parts[-1])
        wholes = (node for node in nodes(clause) if isinstance(node, Description) and node.determiner == "all")
        if ruled_out := _kind_ruled_out(clause):
            is_list = isinstance(ruled_out, Several)
            kind = Description(THING, "a", (Property("is", ruled_out),)) if is_list else ruled_out
            return rewrite(clause, lambda node: with_properties(kind, [exception]) if node == ruled_out else node)
        if (whole := next(wholes, None)) is None:
            raise NotUnderstood("I cannot tell what the exception is taken from.")

        def excepted(node: Any) -> Any:
            same = isinstance(node, Description) and (node.noun, node.determiner) == (whole.noun, "all")
            return with_properties(node, [exception]) if same else node

        return rewrite(clause, excepted)

    def if_last(self, parts: list[Any]) -> Any:
        if isinstance(told := unmarked(parts[0]), Tell) and told.content is None:  # "tell me if ..." asks
            raise misfit()
        if isinstance(parts[0], If):
            raise NotUnderstood("I cannot tell what each condition is about.")
        job = routes.likeliest(unmarked(parts[0]))
        has_choice = isinstance(job, Do) and any(isinstance(r.filler, Several) and r.filler.either for r in job.roles)
        if parts[1].value == "if" and not parts[3:] and (has_choice or isinstance(job, Either)):
            raise Ambiguous('I cannot tell which of the choices the "if" is about: say "otherwise".')

        def conditioned(main: Clause) -> Clause:
            return conditional(parts[1].value, parts[2], main, parts[3:], said_backwards=True)

        *first, last = job.parts if isinstance(job, Together) else one_by_one(job)
        if first and not parts[3:] and self._is_an_afterthought():
            return Together((*first, conditioned(last)))
        return inside(parts[0], conditioned)

    def _is_an_afterthought(self) -> bool:
        """In "bring the pen, and the map too if it is dry", the pen is wanted in any case."""
        said = self.labels[: self.read]
        start = max((index for index, label in enumerate(said) if label.terminal == "VERB"), default=0)
        own = list(takewhile(lambda label: label.terminal != "IF", said[start:]))
        joints = [label for label in own if label.terminal == "NOUN_JOINT"]
        has_comma = len(joints) == 1 and joints[0].value == "and" and joints[0].length == 2
        return bool(joints) and (has_comma or own[-1][:2] == ("TAIL", "too"))

    def if_elsewhere(self, parts: list[Any]) -> Any:
        """ "Put it in the box if that is open, otherwise on the sofa"."""
        word, condition, _, preposition, place, *second = parts[1:]

        def branched(main: Clause) -> Clause:
            if isinstance(main, Unsettled) and (
                moves := [r for r in main.readings if isinstance(r, Do) and r.roles[1:]]
            ):
                return unsettled([branched(move) for move in moves])
            if not isinstance(main, Do) or not main.roles or main.roles[-1].word == OBJECT or word.value != "if":
                raise NotUnderstood('I cannot tell what to do "otherwise".')
            other: Clause = Do(main.verb, (*main.roles[:-1], Role(preposition.value, place)))
            other = conditional(second[0].value, second[1], other, [], said_backwards=False) if second else other
            return conditional("if", condition, main, [Marked(other, "else")], said_backwards=True)

        return inside(parts[0], branched)

    def order_first(self, parts: list[Any]) -> Clause:
        first, *others = parts[2]
        if first.mark == "at once next" and parts[0].value == "after":  # "once it is open, go in right after that"
            return ordered(sequence([first._replace(mark=""), *others]), "right after", parts[1], main_first=False)
        return ordered(sequence(parts[2]), parts[0].value, parts[1], main_first=False)

    def order_last(self, parts: list[Any]) -> Any:
        word = parts[1].value
        if word == "strictly after":  # a room may be passed early, unless the words rule that out
            word = "only after" if routes.destination(unmarked(parts[0])) else "after"
        is_first = word == "before" or (
            word == "when" and points_back(parts[2]) and isinstance(routes.likeliest(parts[2]), Do)
        )
        if self.is_rule and is_first and isinstance(routes.likeliest(unmarked(parts[0])), Be):
            return InOrder((unmarked(parts[0]), parts[2]))
        if isinstance(said := parts[0], Marked) and said.mark == word and _ends_in_list(said.clause):
            raise NotUnderstood(f'I cannot tell what each "{word}" is about.')  # "b after a and c after b"
        joined = inside(parts[0], lambda main: ordered(main, word, parts[2], main_first=True))
        return joined if isinstance(joined, Marked) else Marked(joined, "after" if word == "when" else word)

    def order_elided(self, parts: list[Any]) -> Any:
        """ "Don't enter the hall before the study": the same verb, said of something else."""
        main, stage, others = unmarked(parts[0]), parts[1], parts[2]
        job = routes.likeliest(main.body) if isinstance(main, Never) else main
        is_list = set(others.joints) <= {",", "and"} and all(strand[0].kind == "head" for strand in others.strands)
        is_plain = not isinstance(main, Never) and stage.value == "before"  # that is a list of things in order
        if not isinstance(job, Do) or len(job.roles) != 1 or not is_list or is_plain:
            raise NotUnderstood(f'I cannot tell what comes "{stage.value}" what.')
        other = coordinate([whole_phrase(strand) for strand in others.strands], either=False)
        same = replace(job, roles=(Role(job.roles[0].word, other),))
        return self.order_last([parts[0], stage, routes.visit(other) if job.verb == "avoid" else same])

    def purpose_first(self, parts: list[Any]) -> Clause:
        return _in_order_to(sequence(parts[1]), parts[0], said_backwards=True)

    def purpose_last(self, parts: list[Any]) -> Any:
        return inside(parts[0], lambda means: _in_order_to(means, parts[1], said_backwards=False))

    def by_way(self, parts: list[Any]) -> Any:
        if not routes.is_visit(parts[1]) or isinstance(unmarked(parts[0]), Never):
            raise NotUnderstood('I can only follow "by" with a way to go.')
        return inside(parts[0], lambda end: _in_order_to(parts[1], end, said_backwards=True))

    def tail(self, parts: list[Any]) -> Any:
        word = parts[1].value
        if isinstance(word, Repeats):
            return inside(parts[0], lambda clause: repeated(clause, word, self._lexicon))
        is_alone = not any(label.terminal in ("ORDER", "IF_YOU") for label in self.labels)
        if word == "last" and isinstance(parts[0], Never) and is_alone:  # so that no wilder parse is tried
            raise Ambiguous('I cannot tell when the prohibition begins: say "after you ..., never ...".')
        marked = inside(parts[0], lambda clause: with_tail(clause, word))
        is_strict = isinstance(marked, Marked) and marked.mark == "only after"
        return marked if word in _UNMARKED or is_strict else Marked(unmarked(marked), word.replace("strict ", ""))

    def never(self, parts: list[Clause]) -> Clause:
        """ "Never carry it together with food" allows either alone."""
        last = max((i for i, each in enumerate(self.labels[: self.read - 1]) if each.terminal == "_DONT"), default=0)
        is_pair = ("NOUN_JOINT", "with") in (label[:2] for label in self.labels[last : self.read])
        return with_tail(Never(parts[0]), "at once") if is_pair else Never(parts[0])

    def never_any(self, parts: list[Any]) -> Clause:
        return Never(self.any_of_them(parts))

    def any_of_them(self, parts: list[Any]) -> Clause:
        """ "Don't wash or slice the potato"."""
        return Either(tuple(self._job(verb.value, parts[-1]) for verb in parts[:-1]))

    def likewise(self, parts: list[Any]) -> Clause:
        return Do(LIKEWISE, (Role(OBJECT, parts[0]),))

    def avoid(self, parts: list[Strands]) -> Clause:
        return Never(self._job("avoid", parts[0]))

    def along_with(self, parts: list[Any]) -> Any:
        """ "Put it on the tray along with the napkin"."""

        def joined(main: Clause) -> Clause:
            jobs = [job for job in readings_of(main) if isinstance(job, Do) and job.roles[1:]]
            moved = [(job, job.roles[0].filler) for job in jobs if job.roles[0].word == OBJECT]
            if not moved or self._sort(parts[1]) != "portable":
                raise misfit()
            return unsettled([with_object(job, Several((first, parts[1]))) for job, first in moved])

        return inside(parts[0], joined)

    def actions(self, parts: list[Clause]) -> Clause:
        return parts[0] if len(parts) == 1 else Either(tuple(parts))

    gerunds = actions

    def action(self, parts: list[Any]) -> Clause:
        return rewrite(self.deed(parts), lambda node: self._any_as_all(anything_as_all(node)))

    def _any_as_all(self, node: Any) -> Any:
        """ "Turn off any lamp that is on" is about every such lamp."""
        thing = node.filler(OBJECT) if isinstance(node, Do) and len(node.roles) == 1 else None
        if not isinstance(thing, AnyOne) or node.verb.partition(" ")[0] in (*GIVING, "pick") or routes.is_visit(node):
            return node
        is_state = any(not each.target and self._lexicon.can_change(each.word) for each in thing.properties)
        return with_object(node, Description(thing.noun, "all", thing.properties)) if is_state else node

    def deed(self, parts: list[Any]) -> Clause:
        job = self._job(parts[0].value, parts[1] if len(parts) > 1 else NO_STRANDS)
        return routes.with_detours_banned(job, self._lexicon)

    def must_do(self, parts: list[Any]) -> Clause:
        """ "robot1 should pick up ball1", "driver1 should walk to s0"."""
        doer, readings = whole_phrase(parts[0].strands[0]), []
        if doer == YOU and len(parts[0].strands) == 1 and routes.is_visit(parts[1]):
            return routes.likeliest(parts[1])
        for job in parts[1].readings if isinstance(parts[1], Unsettled) else [parts[1]]:
            if isinstance(job, Do) and len(parts[0].strands) == 1:
                options = (Do(job.verb, (Role(word, doer), *job.roles)) for word in (OBJECT, AGENT))
                readings += [each for each in options if self._lexicon.senses(each.verb, [r.word for r in each.roles])][
                    :1
                ]
        if not readings or self._lexicon.is_relation("placed on"):
            raise NotUnderstood("I can only plan what the robot itself does.")
        return unsettled([*readings])

    def use(self, parts: list[Any]) -> Clause:
        tool = self._job("use", Strands([parts[0]], []))
        tool = routes.likeliest(tool)
        if not isinstance(tool, Do):
            raise NotUnderstood("I cannot tell what is to be used.")
        is_way = routes.are_rooms(tool.roles[0].filler, self._lexicon) and routes.is_visit(parts[1])
        role = Role("via" if is_way else "with", tool.roles[0].filler)
        action: Clause = parts[1]
        return rewrite(action, lambda node: Do(node.verb, (role, *node.roles)) if isinstance(node, Do) else node)


def anything_as_all(node: Any) -> Any:
    """Not in "bring me anything red", where one will do."""
    things = node.filler(OBJECT) if isinstance(node, Do) else None
    if not isinstance(things, Anything) or not things.properties or routes.is_visit(node):
        return node
    says_where = any(each.target and each.word not in ("from", "is") for each in things.properties)
    is_choice = node.verb.partition(" ")[0] in GIVING and not says_where
    return node if is_choice else with_object(node, Description(things.noun, "all", things.properties))


def _kind_ruled_out(clause: Clause) -> Reference | None:
    """The food and drink of "no food or drink may be taken in"."""
    job = routes.likeliest(clause.body if isinstance(clause, Never) else clause)
    things = job.roles[0].filler if isinstance(job, Do) and job.roles else None
    each = things.parts if isinstance(things, Several) else [things]
    wanted = "a" if isinstance(clause, Never) else "no"
    return things if all(isinstance(kind, Description) and kind.determiner == wanted for kind in each) else None


def _in_order_to(means: Clause, end: Clause, *, said_backwards: bool) -> Clause:
    """ "Go through the hall to get the mug". Of other purposes, it is unclear whether they are asked for."""
    if isinstance(means, Never) and routes.is_visit(means.body) and routes.is_visit(end):
        if isinstance(job := routes.likeliest(means.body), Do) and (job.verb == "avoid" or routes.is_passage(job)):
            return Together((means, end))
    elif routes.is_visit(means):
        return InOrder((means, end), said_backwards=said_backwards)
    raise NotUnderstood("I cannot tell whether what it is for is asked for too.")


def _ends_in_list(clause: Clause) -> bool:
    return isinstance(clause, InOrder) and isinstance(clause.parts[0 if clause.said_backwards else -1], Together)


def _starts_afresh(item: Item) -> bool:
    return "anyway" in (*item.joints, item.mark) or (isinstance(item.clause, If) and not item.clause.said_backwards)
