"""Draws one sentence from the patterns, keeping track of the jobs and mentions that its words stand for."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from wayword.learning.parser.corpus.notation import Item, Pattern, sections
from wayword.learning.parser.corpus.nouns import Nouns, inflected
from wayword.learning.parser.corpus.relating import MOODS, Parts
from wayword.learning.parser.examples import Job, Mention, Token, new_job
from wayword.worlds.lexicon.spelling import plural

_ACT_WEIGHTS = {
    "put": 24, "fetch": 11, "go": 6, "pick": 3, "on": 5, "off": 5, "open": 3, "close": 3, "lock": 2, "unlock": 2,
    "wash": 4, "heat": 3, "cool": 2, "slice": 2, "other": 8, "patrol": 2, "drop": 1, "exit": 1, "empty": 1, "exist": 3,
    "touch": 4, "use": 2,
}  # fmt: skip
_STATES = ("on", "off", "open", "close", "lock", "unlock", "wash", "heat", "cool", "slice")
_GROUPS = {
    "things": ("put", "fetch", *_STATES),
    "doable": ("put", "fetch", "pick", *_STATES),
    "forbiddable": ("put", "go", "pick", "touch", "use", "drop", *_STATES),
}
_FLAGS = frozenset({"it", "him", "bare", "several", "counted"})
_ENDINGS = {"ing": "ing", "past": "ed"}
_ROLES = {"o": "object", "t": "to", "p": "to", "b": "beside", "f": "from", "w": "with", "v": "via", "e": "except"}
_ROLE_KINDS = {"t": "place", "p": "person", "f": "place", "v": "room", "l": "place", "y": "person", "z": "place"}
_OBJECT_KINDS = {
    "go": "room", "exit": "room", "on": "device", "off": "device", "heat": "food", "cool": "food", "slice": "food",
    "open": "door", "close": "door", "lock": "door", "unlock": "door", "empty": "place",
}  # fmt: skip
# For each kind of mention: its pattern, and the kind of its noun.
_PHRASES = {
    "thing": ("$thing", "thing"), "food": ("$thing", "food"), "device": ("$thing", "device"),
    "place": ("$place", "place"), "room": ("$room", "room"), "person": ("$person", "person"), "bare": ("$bare", ""),
    "bare-place": ("$bare-place", "place"), "several": ("$several", ""), "counted": ("$counted", ""),
    "owned": ("$owned", ""), "home": ("$home", "room"), "door": ("$door", "place"),
}  # fmt: skip
_TAGS = {"^": "beyond", "#": "number"}


class Misfit(Exception):
    """The patterns drawn do not go together, as when "it" has nothing to refer to."""


@dataclass(frozen=True)
class _Context:
    tag: str = "cue"
    acts: tuple[str, ...] = ()
    flags: frozenset[str] = frozenset()
    mention: Mention | None = None
    noun: str = "thing"
    parts: Parts = field(default_factory=Parts)


@cache
def _patterns(section: str, needs: str, *, held_out: bool) -> list[Pattern]:
    return [pattern for pattern in sections()[section] if needs in pattern.source and held_out >= pattern.held_out]


class Draft:
    def __init__(self, nouns: Nouns, chance: random.Random, *, held_out: bool, pattern: Pattern) -> None:
        self._nouns, self._chance, self._allows_held_out = nouns, chance, held_out
        self.tokens: list[Token] = []
        self.jobs: list[Job] = []
        self.nouns: list[str] = []  # what this sentence's world has
        self.uses_held_out = False
        self._job = new_job("none")
        self._mentions: list[Mention] = []
        self._location: Mention | None = None  # of the next job's object
        self._verb: Token | None = None
        self._verb_ending: str | None = None  # set when the next word is a verb
        self._whole(pattern, _Context())
        self._share_objects()

    def _pick(self, section: str, needs: str = "") -> Pattern:
        if not (patterns := _patterns(section, needs, held_out=self._allows_held_out)):
            raise Misfit
        pattern = self._chance.choice(patterns)
        self.uses_held_out |= pattern.held_out
        return pattern

    def _whole(self, pattern: Pattern, context: _Context) -> None:
        parts = Parts()
        self._items(pattern.items, replace(context, parts=parts))
        self.jobs += parts.related(pattern.relations, self.tokens)

    def _form(self, form: str, context: _Context) -> None:
        if form in sections():
            self._whole(self._pick(form), context)
            return
        section = "verb" if form in _ENDINGS else form
        allowed = context.acts or [act for act in _ACT_WEIGHTS if form == "never" or act not in ("touch", "use")]
        acts = [act for act in allowed if f"{section} {act}" in sections()]
        if not acts:
            raise Misfit
        act = self._chance.choices(acts, [_ACT_WEIGHTS[act] for act in acts])[0]
        self._begin(new_job(act, MOODS.get(form, "do")), context)
        if section == "verb":
            self._verb_ending = _ENDINGS.get(form, "")
        elif form == "stop":
            self._job.verb = self._latest_verb()
        self._items(self._pick(f"{section} {act}", "{p}" if "him" in context.flags else "").items, context)

    def _latest_verb(self) -> Token | None:
        """For a job that begins after its verb, which an earlier job with no verb will have taken as its own."""
        for job in self.jobs:
            job.verb = None if job.verb is self._verb and job.classes["act"] != "go" else job.verb
        return self._verb

    def _begin(self, job: Job, context: _Context) -> None:
        self._job = job
        if self._location:
            job.roles["from"], self._location = self._location, None
        if context.tag != "aside":
            self.jobs.append(job)

    def _items(self, items: Sequence[Item], context: _Context) -> None:
        inner = context
        for item in items:
            if item.kind in _TAGS:
                inner = replace(context, tag=_TAGS[item.kind])
            else:
                self._item(item, inner)
                inner = context

    def _item(self, item: Item, context: _Context) -> None:
        match item.kind:
            case "word":
                self._say(item.text, context)
            case "choice":
                self._items(self._chance.choice(item.options), context)
            case "aside":
                self._items(self._chance.choice(item.options), replace(context, tag="aside", mention=None))
            case "*":
                self._verb_ending = item.text
            case "$":
                act = self._job.classes["act"]
                name = {"act": act, "state": f"{act}-state", "undone": f"{act}-undone"}.get(item.text, item.text)
                self._items(self._chance.choice(sections()[f"${name}"]).items, context)
            case "%":
                self._noun(item.text, context)
            case "&" if context.mention:
                context.mention.plural = True
            case "{":
                self._slot(item.text, context)
            case "numbered":
                self._numbered(item, context)
            case "verb of":
                context.parts.verbs |= dict.fromkeys(item.text, len(self.tokens))
            case "<":
                self._jobs(item.text, context)

    def _say(self, text: str, context: _Context) -> None:
        for word in text.split():
            token = Token(inflected(word, self._verb_ending) if self._verb_ending else word, context.tag)
            if self._verb_ending is not None:
                self._verb, self._verb_ending = token, None
                if self._job.verb is None and not self._job.roles.keys() - {"object", "to", "from"}:
                    self._job.verb = token
            self.tokens.append(token)
            if context.mention:
                context.mention.tokens.append(token)

    def _noun(self, kind: str, context: _Context) -> None:
        many = kind.endswith("s")
        noun = self._nouns.draw(kind.removesuffix("s") or context.noun, self._chance)
        if kind not in ("word", "doing", "done", "quality"):
            self.nouns.append(noun)
        if kind == "s" and context.mention:
            context.mention.plural = True
        self._say(plural(noun) if many else noun, context)

    def _jobs(self, text: str, context: _Context) -> None:
        last = self._job
        if text == "never":
            last.classes["mood"] = "never"
        elif text.startswith("="):
            self._begin(replace(new_job(text[1:]), verb=self._latest_verb()), context)
        elif text.startswith("+"):
            classes = last.classes | {"order": text[1:] or "none"}
            self._begin(Job(classes, last.verb, dict(last.roles), last if text[1:] else None), context)
        else:
            name, form, *rest = text.split()
            acts = [act for word in rest if word not in _FLAGS for act in _GROUPS.get(word, word.split(","))]
            start, flags = len(self.jobs), context.flags | (_FLAGS & set(rest))
            self._form(form, replace(context, acts=tuple(acts) or context.acts, flags=flags))
            context.parts.jobs[name] = self.jobs[start:]

    def _numbered(self, item: Item, context: _Context) -> None:
        name, _, kind = item.text.partition(":")
        number, _, referred = name.partition(">")
        if kind:
            mention = self._mention("x", "", kind, "thing", context)
        else:
            mention = Mention("thing")
            self._items(self._chance.choice(item.options), replace(context, mention=mention, tag="aside"))
        context.parts.mentions[number] = mention
        context.parts.references |= {number: referred} if referred else {}

    def _slot(self, text: str, context: _Context) -> None:
        job, chance = self._job, self._chance
        if text[0] == "=":
            self.tokens += [Token(token.text) for token in context.parts.mentions[text[1:]].tokens]
            return
        if text in ("me", "here"):  # the speaker is where "fetch" ends anyway
            self._say(chance.choice(["me"] * 7 + ["us"]) if text == "me" else text, context)
            return
        letter, how = text[0], text[1:]
        role = _ROLES.get(letter, "")
        usual = _OBJECT_KINDS.get(job.classes["act"] or "", "thing") if letter in "oex" else "thing"
        kind = how[1:] if how.startswith(":") else _ROLE_KINDS.get(letter, usual)
        if letter == "x" and how == "" and kind == "room":
            kind = "thing"
        if how.endswith("=") or how == "=with":
            if role not in job.roles:
                raise Misfit
            kind = job.roles[role].kind
        if letter == "o" and "bare" in context.flags:
            job.shares_object = True
            return
        if (letter, how[:1]) in (("o", ""), ("o", ":")):
            how = "~" if "it" in context.flags else how
            kind = next((flag for flag in ("several", "counted") if flag in context.flags), kind)
        how = "~" if letter == "p" and "him" in context.flags else how
        if how == "=with":
            self._say(chance.choice(["in", "on"] if "place" in kind else ["to"]), context)
        mention = self._mention(letter, how, kind, usual, context)
        self._mentions.append(mention)
        if role:
            job.roles[role] = mention
        self._location = mention if letter == "l" else self._location

    def _mention(self, letter: str, how: str, kind: str, usual: str, context: _Context) -> Mention:
        chance = self._chance
        kind = chance.choice(["place", "person", "thing"]) if kind == "target" else kind
        macro, noun = _PHRASES[kind]
        mention = Mention(kind)
        inner = replace(context, mention=mention, tag="aside", noun=noun or _PHRASES[usual][1])
        if how == "!":
            self._say(chance.choice(["him", "her"]), inner)
        elif how.startswith("~"):
            self._say(self._pronoun(mention, letter, how), inner)
        elif how.startswith(("1", "#")) or (letter == "e" and chance.random() < 0.6):
            mention.refers = earlier = self._job.roles.get("object") or self._latest(("person", "room"), among=False)
            if earlier.refers or (earlier.plural and earlier.kind not in ("several", "counted")):
                raise Misfit
            macro = "number" if how == "#" else "ones" if earlier.plural and letter != "e" else "one"
            self._item(Item("$", macro), inner)
        else:
            if letter in "otp" and chance.random() < 0.025:  # a slip, put right at once
                self._item(Item("$", macro[1:]), replace(inner, mention=None))
                self._item(Item("$", "repair"), context)
            self._item(Item("$", macro[1:]), inner)
        return mention

    def _pronoun(self, mention: Mention, letter: str, how: str) -> str:
        if letter == "p":
            mention.refers = self._latest(("person",))
            return self._chance.choice(
                ["he", "she"] if self.tokens[-1].text in ("and", ",", "but", ".") else ["him", "her"]
            )
        if letter == "t":
            mention.refers = self._latest(("place",))
            return self._chance.choice(["in", "there", "inside"])
        if how != "~":
            mention.refers = self._latest(("room",))
            return "there" if how == "~there" else self._chance.choice(["it", "it", "there", "that room"])
        objects = [job.roles.get("object") for job in self.jobs]
        others = {mention for job in self.jobs for role, mention in job.roles.items() if role != "object"}
        free = [
            m
            for m in self._mentions
            if m in objects or (m.kind not in ("person", "place") and m is not self._location and m not in others)
        ]
        if not free or free[-1].kind in ("room", "home"):
            raise Misfit
        earlier = free[-1]
        mention.refers = earlier.refers if earlier.refers and len(earlier.tokens) == 1 else earlier
        mention.plural = earlier.plural
        return self._chance.choice(["them"] * 6 + ["those", "em"] if earlier.plural else ["it"] * 9 + ["that"])

    def _latest(self, kinds: tuple[str, ...], *, among: bool = True) -> Mention:
        for mention in reversed(self._mentions):
            if (mention.kind in kinds) == among:
                return mention
        raise Misfit

    def _share_objects(self) -> None:
        for index, job in enumerate(self.jobs):
            if job.shares_object and "object" not in job.roles:
                nearest = [*self.jobs[:index][::-1], *self.jobs[index + 1 :]]
                found = [other.roles["object"] for other in nearest if "object" in other.roles]
                if not found:
                    raise Misfit
                job.roles["object"] = found[0]
        anchors = [job.anchor for job in self.jobs]
        if None in anchors or len(set(anchors)) < len(anchors):
            raise Misfit
