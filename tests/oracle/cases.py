"""Random small houses, and instructions about them: each as a tree and in English."""

from typing import NamedTuple

from tests.oracle.house import House
from tests.oracle.meaning import Reading, choices, matches
from wayword.logic.instructions import (
    OBJECT,
    YOU,
    Again,
    Be,
    Description,
    Do,
    If,
    InOrder,
    Never,
    Pronoun,
    Property,
    Role,
    Several,
    Together,
)

_FIXTURES = {
    "table": ["surface"],
    "cupboard": ["container"],
    "sink": ["container", "washes"],
    "stove": ["surface", "heats"],
    "fridge": ["container", "cools"],
    "Nora": ["person"],
    "me": ["person"],
}
_LOOSE = {"mug1": "red", "mug2": "blue", "apple": "red", "tray": None}


class Said(NamedTuple):
    tree: object
    text: str


def house_data(random):
    rooms = ["hall", "kitchen", "study"][: random.choice([2, 3, 3])]
    passages = [{"between": ["hall", room]} for room in rooms[1:]]
    passages += [{"between": rooms[1:]}] * (len(rooms) == 3 and random.random() < 0.4)
    passages[0] |= {"door": "door", "open": random.random() < 0.4}
    things = {}
    for name, traits in _FIXTURES.items():
        things[name] = {"type": "person" if "person" in traits else name, "traits": traits, "in": random.choice(rooms)}
    things["cupboard"]["open"], things["fridge"]["open"] = random.random() < 0.3, False
    for name, color in ("lamp1", "green"), ("lamp2", "white"):
        state = {"switched_on": random.random() < 0.5, "color": color}
        things[name] = {"type": "lamp", "traits": [], "in": random.choice(rooms), **state}
    places = [("on", "table"), ("on", "table"), ("in", "cupboard"), ("in", "sink"), ("in", random.choice(rooms))]
    for name, color in _LOOSE.items():
        word, holder = random.choice(places)
        things[name] = {"type": name.rstrip("12"), "traits": ["portable", *["surface"] * (not color)], word: holder}
        things[name] |= {"color": color} if color else {}
    for name in "mug1", "mug2":
        things[name]["clean"] = random.random() < 0.4
    things["apple"] |= random.choice([{}, {"hot": True}, {"cold": True}])
    if not passages[0]["open"] and random.random() < 0.25:
        passages[0] |= {"locked": True, "key": "key"}
        things["key"] = {"type": "key", "traits": ["portable"], **dict([random.choice(places)])}
    robot = {"in": random.choice(rooms), "hands": random.choice([1, 1, 2])}
    return {"rooms": rooms, "passages": passages, "things": things, "robot": robot}


def _do(verb, thing, word=None, place=None):
    roles = [Role(OBJECT, thing.tree), *([Role(word, place.tree)] if place else [])]
    return Said(Do(verb, tuple(roles)), " ".join([verb, thing.text, *([word, place.text] if place else [])]))


def _the(noun):
    return Said(Description(noun, "name"), noun) if noun in ("Nora", "me") else Said(Description(noun), f"the {noun}")


class Speaker:
    def __init__(self, data, random):
        self._house, self._random = House(data), random

    def instruction(self):
        pick, chance = self._random.choice, self._random.random
        # A few verbs and kinds to a sentence, so that its jobs often repeat and undo each other.
        self._kinds = self._random.sample(
            ["lamp", "lamp", "mug", "mug", "apple", "lid", "room", "tray"], pick([1, 2, 2, 3])
        )
        self._last, self._used = None, set()
        stages = [self._stage() for _ in range(pick([1, 2, 2, 3, 3, 4, 5]))]
        whole = Said(InOrder(tuple(each.tree for each in stages)), ", then ".join(each.text for each in stages))
        if len(stages) == 1 and chance() < 0.3:
            fact, self._last = self._fact(), None
            other = self._job()
            return Said(If(fact.tree, whole.tree, other.tree), f"if {fact.text}, {whole.text}; otherwise {other.text}")
        if chance() < 0.4:
            ban = self.prohibition()
            return Said(Together((ban.tree, whole.tree)), f"{ban.text}. {whole.text[0].upper()}{whole.text[1:]}")
        return whole

    def _stage(self):
        first = self._job()
        if self._random.random() < 0.8 or first.text.startswith("go "):
            return first
        # "and" leaves the order free where the jobs are about different things.
        self._last = None
        second = self._job()
        kinds = [{word.removesuffix("s") for word in each.text.split()} for each in (first, second)]
        is_apart = not kinds[0] & kinds[1] & {"lamp", "mug", "apple", "tray", "door", "cupboard", "pick"}
        is_plain = not any(words & {"it", "them", "go", "pick"} for words in kinds)
        self._last = None
        return (
            Said(Together((first.tree, second.tree)), f"{first.text} and {second.text}")
            if is_apart and is_plain
            else first
        )

    def _job(self):
        pick, kind = self._random.choice, self._random.choice(self._kinds)
        if kind == "room":
            self._last, room = None, _the(pick(self._house.rooms))
            return Said(Do("go", (Role("to", room.tree),)), f"go to {room.text}")
        if kind == "lid":
            self._last = None
            return _do(pick(["open", "close"]), _the(pick(["door", "cupboard"])))
        thing = self._things(kind)
        if kind == "lamp":
            return _do(pick(["turn on", "turn off"]), thing)
        treatments = {"mug": ["wash", "wash", "heat"], "apple": ["heat", "cool"], "tray": []}[kind]
        is_one = len(choices(self._house, self._last[1], Reading())[0]) == 1
        verb = pick(["put", "put", "give", "take", *treatments, *["pick up"] * is_one])
        if verb == "put":
            word, place = pick(
                [("on", "table"), ("in", "cupboard"), ("in", "sink"), *[("on", "tray")] * (kind != "tray")]
            )
            self._last = None if place == "tray" else self._last
            return _do(verb, thing, word, _the(place))
        if verb in ("give", "take"):
            return _do(verb, thing, "to", _the(pick(["Nora", "me"] if verb == "give" else self._house.rooms)))
        job = _do(verb, thing)
        return Said(Again(job.tree), f"{job.text} again") if verb == "wash" and self._random.random() < 0.2 else job

    def _things(self, noun):
        if self._last and self._last[0] == noun and self._random.random() < 0.4:
            word = "them" if self._last[2] else "it"
            return Said(Pronoun(word), word)
        for _ in range(20):
            said = self._description(noun)
            found, tree = matches(self._house, self._house.start, said.tree), said.tree
            determiner = getattr(tree, "determiner", "all")
            is_open_choice = determiner == "a" and noun not in self._used
            if len(found) == 1 if determiner == "the" else found and (determiner == "all" or is_open_choice):
                break
        else:
            return self._things(noun)
        self._used.add(noun)
        self._last = noun, tree, determiner == "all" or tree.count > 1
        return said

    def _description(self, noun):
        pick, things = self._random.choice, self._house.things
        if noun in ("apple", "tray"):
            return _the(noun)
        name = f"{noun}{pick('12')}"
        color, holders = things[name]["color"], self._house.start.holders(name)
        state = pick(["on", "off"] if noun == "lamp" else ["dirty"])
        one, room = Description(noun, "the", (Property(color),)), _the(holders[-1])
        rooms = [_the(each) for each in self._random.sample(self._house.rooms, 2)]
        word = "on" if holders[0] == "table" else "in"
        nested = Description(holders[0], "the", (Property("in", room.tree),))
        options = [
            *[Said(one, f"the {color} {noun}")] * 4,
            Said(Description(noun, "a"), f"a {noun}"),
            Said(Description(noun, "all"), f"all the {noun}s"),
            Said(Description(noun, "all", (Property(state),)), f"all the {noun}s that are {state}"),
            Said(Description(noun, "all", (Property("is", one, True),)), f"all the {noun}s except the {color} {noun}"),
            Said(Description(noun, "the", (Property("in", room.tree),)), f"the {noun} that is in {room.text}"),
            Said(
                Description(noun, "all", (Property("in", Several(tuple(each.tree for each in rooms))),)),
                f"all the {noun}s that are in {rooms[0].text} or {rooms[1].text}",
            ),
        ]
        if holders[1:]:
            text = f"the {noun} that is {word} the {holders[0]} that is in {room.text}"
            options.append(Said(Description(noun, "the", (Property(word, nested),)), text))
        return pick(options)

    def _fact(self):
        pick = self._random.choice
        color = pick(["green", "white"])
        subject, states = pick(
            [
                (Said(Description("lamp", "the", (Property(color),)), f"the {color} lamp"), ["on", "off"]),
                (_the(pick(["door", "cupboard"])), ["open", "closed"]),
            ]
        )
        return Said(Be(subject.tree, (Property(state := pick(states)),)), f"{subject.text} is {state}")

    def prohibition(self):
        pick, chance = self._random.choice, self._random.random
        quality = pick(["hot", "cold", "dirty", "red"])
        anything = Said(Description("thing", "a"), "anything")
        loose = pick(
            [
                anything,
                Said(Description("thing", "a", (Property(quality),)), f"anything {quality}"),
                Said(Description("thing", "a", (Property(quality),)), f"anything {quality}"),
                Said(Description("mug", "a", (Property("dirty"),)), "a dirty mug"),
                Said(Description("mug", "a"), "a mug"),
                _the("apple"),
            ]
        )
        on_table = Description("thing", "a", (Property("on", Description("table")),))
        room = _the(pick(self._house.rooms))
        word, place = pick([("on", "table"), ("in", "cupboard"), ("in", "sink")])
        deed = pick(
            [
                _do("give", loose, "to", _the("Nora")),
                _do("put", loose, word, _the(place)),
                _do("carry", loose, "into", room),
                _do("carry", loose),
                _do(pick(["wash", "heat", "cool"]), loose),
                _do("pick up", Said(on_table, "anything that is on the table")),
                _do(pick(["open", "close"]), pick([anything, _the("door"), _the("cupboard")])),
                _do(pick(["turn on", "turn off"]), Said(Description("lamp", "a"), "any lamp")),
                _do("enter", room),
            ]
        )
        if chance() < 0.5:
            return Said(Never(deed.tree), f"never {deed.text}")
        fact = self._fact()
        if chance() < 0.4 and deed.tree.filler(OBJECT) != fact.tree.subject:
            return Said(Never(deed.tree, fact.tree), f"do not {deed.text} until {fact.text}")
        if chance() < 0.3 and deed.tree.verb in ("open", "close", "turn on", "turn off", "enter"):
            held = pick([_the("apple"), Said(Description("thing", "a", (Property(quality),)), f"anything {quality}")])
            fact = Said(Be(YOU, (Property("has", held.tree),)), f"holding {held.text}")
        return Said(Never(Together((deed.tree, fact.tree))), f"never {deed.text} while {fact.text}")
