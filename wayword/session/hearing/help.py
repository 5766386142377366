"""The answer to "what can you do?", in the words of the world at hand."""

from __future__ import annotations

from wayword.grammar.generate.from_trees import listing
from wayword.session.task import wording
from wayword.worlds.world import World

_MOST_LISTED = 12


def help_for(world: World) -> str:
    words, profile = wording(world), world.profile
    things = [words.name(fact[1]) for fact in sorted(world.facts.of(profile.portable))[:1]]
    rooms = [words.name(name) for name, kind in world.objects.items() if kind == "room"] if things else []
    own = [skill.name for skill in world.skills] if world.entities else list(world.whole_domain.actions)
    verbs = ["fetch and carry things", "pass on messages"] * bool(world.entities) + own
    can = f"I can {listing([verb.replace('_', ' ') for verb in verbs[:_MOST_LISTED]])}."
    order, rule, question = "", "", ""
    if rooms:
        order, rule = f' ("take {things[0]} to {rooms[0]}")', f' ("never enter {rooms[-1]}")'
        question = f'"where is {things[0]}?", '
    return (
        f'{can} Tell me what to do{order}, correct me ("no, the other one", "undo that"), give me a rule{rule} '
        f'or ask me ({question}"what are you doing?", "what rules do you have?").'
    )
