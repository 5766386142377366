"""The files of sentences/: a sentence, then what it means on an indented line. All are model-written."""

from dataclasses import fields
from pathlib import Path

from wayword.logic.instructions import Be, Clause, Reference, Unsettled, outline, rewrite


def examples(*names):
    files = (Path(__file__).parent / "sentences" / f"{name}.txt" for name in names)
    lines = [line for file in files for line in file.read_text("utf-8").splitlines() if line and line[0] != "#"]
    return [(said, meaning.strip()) for said, meaning in zip(lines[::2], lines[1::2], strict=True)]


def likeliest(clause):
    return rewrite(clause, lambda node: node.readings[0] if isinstance(node, Unsettled) else node)


def shown(utterances):
    return " + ".join(" ".join([type(each).__name__, *filter(None, map(_part, _values(each)))]) for each in utterances)


def _values(utterance):
    values = ((field.name, getattr(utterance, field.name)) for field in fields(utterance))
    return [name if value is True else value for name, value in values]


def _part(value):
    if isinstance(value, tuple):
        return _part(value[0])
    if isinstance(value, Reference):
        return outline(Be(value))[3:-1]
    if isinstance(value, Clause):
        return " ".join(outline(likeliest(value)).replace("object: ", "").split())
    return str(value or "")
