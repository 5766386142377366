"""What a change did to an instruction, in English."""

from __future__ import annotations

from difflib import SequenceMatcher

from wayword.grounding.describe.realising import worded
from wayword.grounding.describe.referring import Referrer
from wayword.grounding.edit.draft import Draft, named, unmarked
from wayword.logic.instructions import AnyNode, Clause, Description, Property, Reference, nodes, rewrite


def differences(old: Draft, new: Draft) -> list[str]:
    referrer = Referrer(old.reader.scene, old.reader.deadline)
    before, after = (
        [_said(part, old, referrer) for part in filter(None, [draft.start, *draft.parts])] for draft in (old, new)
    )
    gone, come = [each for each in before if each not in after], [each for each in after if each not in before]
    lines = []
    for tag, first, last, start, end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        olds, news = (
            [each for each in before[first:last] if each in gone],
            [each for each in after[start:end] if each in come],
        )
        paired = min(len(olds), len(news)) if tag == "replace" else 0
        lines += [f'"{was}" became "{now}"' for was, now in zip(olds[:paired], news[:paired], strict=True)]
        lines += [f'dropped "{was}"' for was in olds[paired:]] + [f'added "{now}"' for now in news[paired:]]
    kept = [each for each in before if each in after], [each for each in after if each in before]
    if kept[0] != kept[1] or (not lines and old.finished != new.finished):
        lines.append(f'the order is now "{in_words(new)}"')
    return lines


def in_words(draft: Draft, *, lasting: bool = False) -> str:
    """The whole instruction. If `lasting`, as a rule must be, no thing is described by what may change."""
    referrer = Referrer(draft.reader.scene, draft.reader.deadline)
    return worded(_readable(draft.finished, draft, referrer, lasting=lasting)) or "do nothing"


def _said(part: Clause, draft: Draft, referrer: Referrer) -> str:
    return worded(_readable(part, draft, referrer))


def _readable(tree: AnyNode, draft: Draft, referrer: Referrer, *, lasting: bool = False) -> AnyNode:
    """ "the towel except towel1" is said as "the blue towel". A room is never known by what is in it."""
    reader = draft.reader

    def one(name: str) -> Reference:
        said = referrer.one(name)
        properties = [node for node in nodes(said) if isinstance(node, Property)]
        may_change = any(each.target or reader.lexicon.can_change(each.word) for each in properties)
        return named([name]) if may_change and (lasting or reader.world.objects[name] == "room") else said

    def change(node: object) -> object:
        if not isinstance(node, Description):
            return node
        if node.determiner == "name":
            return one(node.noun) if node.noun in reader.world.objects else node
        if node.determiner == "the" and any(each.word == "is" for each in node.properties):
            names = reader.names(node)
            return one(names[0]) if len(names) == 1 else unmarked(node)
        return unmarked(node)

    return rewrite(tree, change)
