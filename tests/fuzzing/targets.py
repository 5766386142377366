"""Each target takes any text, and may only answer or refuse it. Its seeds are texts that it accepts."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import networkx as nx

import wayword
from tests.worlds import format_samples, test_building_formats
from wayword.grammar import parsing
from wayword.grammar.generate.from_trees import say
from wayword.grammar.refusal import NotUnderstood
from wayword.logic import text as formula_text
from wayword.logic.formulas import Atom
from wayword.worlds.formats import save_world
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.pddl.goal import read_goal

PLANNING_SECONDS = 0.05  # enough to start every stage of the planner on what was read
_SEEDS = Path(__file__).with_name("seeds")
_PROBLEM = "(define (problem"


@dataclass(frozen=True)
class Target:
    take: Callable[[str, Path], None]  # the text, and a folder to write in
    seeds: Callable[[], list[str]]

    def run(self, text, folder):
        """Whether the text was taken."""
        with suppress(wayword.InputError, NotUnderstood):
            self.take(text, folder)
            return True
        return False


@cache
def _flat():
    return wayword.load_world("flat")


def _seed_lines(name):
    return (_SEEDS / name).read_text(encoding="utf-8").splitlines()


def _seed_files(pattern):
    return [path.read_text(encoding="utf-8") for path in sorted(_SEEDS.glob(pattern))]


def _instruction(text, _):
    """The grammar's path: the learned parser is left out."""
    for tree in islice(parsing.parse(text, lexicon_of(_flat())), 2):
        say(tree)
        wayword.plan(tree, _flat(), timeout=PLANNING_SECONDS).to_json()


def _formula(text, _):
    goal = read_goal(text, _flat())
    shown = formula_text.show(goal)
    assert formula_text.show(formula_text.read(shown)) == shown
    wayword.plan_goal(goal, _flat(), timeout=PLANNING_SECONDS).to_json()


def _world(text, folder):
    """A PDDL domain and its problem come as one text."""
    domain, start, problem = text.partition(_PROBLEM)
    path = _written(folder / "world", start + problem or text)
    world = wayword.load_world(path, domain=_written(folder / "domain", domain) if start else None)
    for fact in sorted(world.facts)[-1:]:
        wayword.plan_goal(f"not {formula_text.show(Atom(fact[0], fact[1:]))}", world, timeout=PLANNING_SECONDS)
    save_world(world, folder / "saved.json")
    try:
        again = wayword.load_world(folder / "saved.json")
    except wayword.InputError as error:
        raise AssertionError("a saved world does not load") from error
    assert len(again.facts) == len(world.facts)


def _world_seeds():
    graph = format_samples.scene_graph()
    data = [format_samples.dsg(), nx.node_link_data(graph, edges="links")]
    data += [test_building_formats.apartment(), test_building_formats.bungalow(), test_building_formats.depot()]
    return [
        *_seed_files("world*"),
        *(json.dumps(each, indent=1, ensure_ascii=False) for each in data),
        format_samples.PYROBOSIM,
        "\n".join(nx.generate_graphml(graph)),
    ]


def _lexicon(text, folder):
    world = wayword.load_world(_SEEDS / "world.json", lexicon=_written(folder / "lexicon", text))
    for instruction in _seed_lines("new_words.txt"):
        with suppress(wayword.InputError):
            wayword.plan_goal(wayword.understand(instruction, world), world, timeout=PLANNING_SECONDS)


def _written(path, text):
    path.write_bytes(text.encode(errors="surrogateescape"))
    return path


TARGETS = {
    "instructions": Target(_instruction, lambda: _seed_lines("instructions.txt")),
    "formulas": Target(_formula, lambda: _seed_lines("formulas.txt")),
    "worlds": Target(_world, _world_seeds),
    "lexicons": Target(_lexicon, lambda: _seed_files("lexicon*")),
}
