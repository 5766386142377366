from dataclasses import replace

from wayword.logic.instructions import (
    OBJECT,
    Description,
    Do,
    InOrder,
    Never,
    Pronoun,
    Property,
    Role,
    nodes,
    outline,
    rewrite,
)

MUG = Description("mug", "the", (Property("red"), Property("on", Description("table", "a"))))
WASH = Do("wash", (Role(OBJECT, MUG),))
TREE = InOrder((WASH, Never(Do("drop", (Role(OBJECT, Pronoun("it")),)), until=WASH)))


def test_outline_shows_one_job_a_line():
    assert outline(TREE).splitlines() == [
        "in order:",
        "  wash(object: the mug [red] [on a table])",
        "  never:",
        "    drop(object: it)",
        "  until:",
        "    wash(object: the mug [red] [on a table])",
    ]


def test_rewrite_reaches_every_node_and_leaves_the_tree_alone():
    changed = rewrite(TREE, lambda node: replace(node, word="blue") if node == Property("red") else node)
    assert sum(node == Property("blue") for node in nodes(changed)) == 2
    assert Property("red") not in nodes(changed)
    assert Property("red") in nodes(TREE)
