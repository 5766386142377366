"""PDDL text as nested lists, with errors that name the line."""

from __future__ import annotations

import re
from typing import Any, NoReturn, TypeAlias

from wayword.logic.errors import InputError

Tree: TypeAlias = list[Any]  # of words and trees

MAX_DEPTH = 100
_COMMENT = re.compile(r";.*")
_CONTROL = re.compile("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")  # less those that are spaces


class Source:
    """One parenthesised form, and the file that it came from."""

    def __init__(self, text: str, origin: str) -> None:
        self.origin = origin
        self._text = _COMMENT.sub("", text)
        if control := _CONTROL.search(self._text):
            raise InputError(f"{self._place(control.start())}: there is a control character, {control[0]!r}")
        self._forms: list[Tree] = []  # in the order of their opening brackets, to find a line when one is at fault
        spaced = self._text.replace("(", " ( ").replace(")", " ) ").replace("?", " ?").replace(",", " ")
        top: Tree = []
        current, stack = top, []
        for word in spaced.split():
            if word == "(":
                stack.append(current)
                current.append(current := [])
                self._forms.append(current)
                if len(stack) > MAX_DEPTH:
                    self.fail(current, f"brackets are nested more than {MAX_DEPTH} deep")
            elif word != ")":
                current.append(word)
            elif stack:
                current = stack.pop()
            else:
                self.fail(self._forms[-1] if self._forms else top, "a ')' after this closes nothing")
        if stack:
            self.fail(current, "this '(' is never closed")
        if not top:
            self.fail(top, "there is no PDDL in it")
        if len(top) > 1 or isinstance(top[0], str):
            stray = top[0] if isinstance(top[0], str) else top[1]
            self.fail(stray, f"expected one form in brackets, but found {brief(stray)} outside it")
        self.tree: Tree = top[0]

    def fail(self, form: Tree | str, cause: str) -> NoReturn:
        for bracket, candidate in zip(re.finditer(r"\(", self._text), self._forms, strict=False):
            if candidate is form:
                raise InputError(f"{self._place(bracket.start())}: {cause}")
        raise InputError(f"{self.origin}: {cause}")

    def _place(self, offset: int) -> str:
        return f"{self.origin}, line {self._text.count(chr(10), 0, offset) + 1}"

    def sections(self, kind: str) -> tuple[str, dict[str, list[Tree]]]:
        """The name and the sections of `(define (kind name) ...)`."""
        match self.tree:
            case [str(define), [str(found), *name], *sections] if define.lower() == "define":
                if found.lower() != kind:
                    self.fail(self.tree, f"expected a PDDL {kind}, but this defines a {found.lower()}")
            case _:
                self.fail(self.tree, f"expected (define ({kind} NAME) ...), but found {brief(self.tree)}")
        by_keyword: dict[str, list[Tree]] = {}
        for section in sections:
            if not head(section).startswith(":"):
                self.fail(section if isinstance(section, list) else self.tree, f"{brief(section)} is not a section")
            by_keyword.setdefault(head(section), []).append(section)
        return " ".join(word for word in name if isinstance(word, str)), by_keyword

    def typed(self, form: Tree, start: int = 0) -> list[tuple[str, Tree | str | None]]:
        """`a b - t c` gives (a, t), (b, t) and (c, None)."""
        found: list[tuple[str, Tree | str | None]] = []
        pending: list[str] = []
        words = iter(form[start:])
        for word in words:
            if not isinstance(word, str):
                self.fail(word, f"expected a name, but found {brief(word)}")
            if word[0] != "-":
                pending.append(word)
            elif kind := word[1:] or next(words, None):
                found += [(name, kind) for name in pending]
                pending = []
            else:
                self.fail(form, "a type must follow '-'")
        return found + [(name, None) for name in pending]


def head(form: Tree | str) -> str:
    return form[0].lower() if isinstance(form, list) and form and isinstance(form[0], str) else ""


def brief(form: Tree | str) -> str:
    if isinstance(form, str):
        return repr(form[:60])
    return (
        "(" + " ".join(word if isinstance(word, str) else "(...)" for word in form[:6]) + " ..." * (len(form) > 6) + ")"
    )
