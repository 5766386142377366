"""Compiles rules/*.lark and words/*.yaml into compiled.json, so that no run waits for Lark or a YAML reader.

Run it after a change to either: python -m wayword.grammar.compiling
"""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterator
from logging.handlers import BufferingHandler
from typing import Any

from lark import Lark
from lark.parsers.lalr_analysis import Shift
from ruamel.yaml import YAML

from wayword.grammar.compiled import COMPILED, RULE_FILES, WORD_FILES, expanded, fingerprint

STARTS = ("text", "noun_phrase", "stretch", "changes")

Templates = dict[str, dict[str, str]]  # for each terminal or class, the template of each meaning


def compile_grammar() -> dict[str, Any]:
    templates = {name: _templates(name) for name in WORD_FILES}
    classes = {name: each[""] for read in templates.values() for name, each in read.items() if name.islower()}
    terminals = {
        vocabulary: {name: each for name, each in read.items() if name.isupper()}
        for vocabulary, read in templates.items()
    }
    return {
        "fingerprint": fingerprint(),
        "classes": classes,
        "terminals": terminals,
        "automata": {vocabulary: _automaton(each, classes) for vocabulary, each in terminals.items()},
        **_table(),
    }


def _templates(vocabulary: str) -> Templates:
    found: Templates = {}
    for path in WORD_FILES[vocabulary]:
        for name, entry in YAML(typ="base").load(path).items():
            if name in found:
                raise ValueError(f"{path.name}: {name} has words in another file too")
            meanings = entry if isinstance(entry, dict) else {"": entry}
            if any(line.count("(") != line.count(")") for lines in meanings.values() for line in lines):
                raise ValueError(f"{path.name}: a line of {name} has unpaired brackets; quote it if it has a comma")
            found[name] = {meaning: " | ".join(lines) for meaning, lines in meanings.items()}
    return found


def _automaton(terminals: Templates, classes: dict[str, str]) -> list[Any]:
    """The least automaton over words that accepts the phrases. A state is its moves and its labels; the last begins."""
    trie: tuple[dict[str, Any], list[tuple[str, str]]] = ({}, [])
    for terminal, meanings in terminals.items():
        for meaning, template in meanings.items():
            for phrase in filter(None, expanded(template, classes)):
                node = trie
                for word in phrase.split():
                    node = node[0].setdefault(word, ({}, []))
                node[1].append((terminal, meaning))
    numbers: dict[str, int] = {}

    def number(node: Any) -> int:
        moves = {word: number(after) for word, after in sorted(node[0].items())}
        return numbers.setdefault(json.dumps([moves, node[1]]), len(numbers))

    number(trie)
    return [json.loads(state) for state in numbers]


def _table() -> dict[str, Any]:
    """Lark's LALR table, with its states numbered in the order reached, so that equal rules give an equal file."""
    text = "\n".join(path.read_text("utf-8") for path in RULE_FILES)
    terminals = sorted(set(re.findall(r"\b_?[A-Z][A-Z_]+\b", re.sub(r"//.*", "", text))))
    log, logger = BufferingHandler(capacity=10**6), logging.getLogger("lark")
    handlers, level, logger.handlers = logger.handlers, logger.level, [log]
    logger.setLevel(logging.WARNING)
    try:
        declared = f"{text}\n%declare {' '.join(terminals)}\n"
        lark: Any = Lark(declared, parser="lalr", start=list(STARTS), maybe_placeholders=False, debug=True)
    finally:
        logger.handlers = handlers
        logger.setLevel(level)
    table: Any = lark.parser.parser.parser.parse_table
    rules = {rule: index for index, rule in enumerate(lark.rules)}
    numbers = {state: index for index, state in enumerate(_reached(table))}
    lookaheads: dict[str, int] = {}
    states = []
    for state in numbers:
        actions = sorted(table.states[state].items())
        reduced: dict[int, list[str]] = {}
        for symbol, (action, rule) in actions:
            if action is not Shift:
                reduced.setdefault(rules[rule], []).append(symbol)
        shifts = {symbol: numbers[after] for symbol, (action, after) in actions if action is Shift}
        sets = [[rule, lookaheads.setdefault(" ".join(each), len(lookaheads))] for rule, each in reduced.items()]
        states.append([shifts, sets])
    return {
        "conflicts": sum("Shift/Reduce" in record.getMessage() for record in log.buffer),
        "starts": {name: [numbers[table.start_states[name]], numbers[table.end_states[name]]] for name in STARTS},
        "rules": [_rule(rule) for rule in rules],
        "lookaheads": list(lookaheads),
        "states": states,
    }


def _reached(table: Any) -> Iterator[Any]:
    queue = [table.start_states[name] for name in STARTS]
    seen = set(queue)
    for state in queue:
        yield state
        for _, (action, after) in sorted(table.states[state].items()):
            if action is Shift and after not in seen:
                seen.add(after)
                queue.append(after)


def _rule(rule: Any) -> list[Any]:
    origin = str(rule.origin.name)
    unwraps = rule.options.expand1 and not rule.alias
    return [origin, [str(symbol.name) for symbol in rule.expansion], str(rule.alias or origin), bool(unwraps)]


def _as_lines(value: Any, depth: int) -> str:
    """One entry a line, so that a small change to the grammar is a small change to the file."""
    if isinstance(value, dict) and depth:
        entries = (f"{json.dumps(key)}:{_as_lines(each, depth - 1)}" for key, each in value.items())
        return "{\n" + ",\n".join(entries) + "\n}"
    if isinstance(value, list):
        return "[\n" + ",\n".join(json.dumps(each, separators=(",", ":")) for each in value) + "\n]"
    return json.dumps(value)


if __name__ == "__main__":
    COMPILED.write_text(_as_lines(compile_grammar(), 3) + "\n", "utf-8")
