"""HuRIC's spoken commands (Bastianelli et al. 2014; Vanzo et al. 2020), labelled from their frames."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from wayword.grounding.neural.labels import POINTERS
from wayword.learning.parser.corpus.generating import finished
from wayword.learning.parser.examples import UNLABELLED, Example, Job, Mention, Token, new_job

_ACTS = {
    "Taking": "pick", "Manipulation": "pick", "Bringing": "put", "Placing": "put", "Giving": "put", "Motion": "go",
    "Arriving": "go", "Locating": "go", "Cotheme": "other", "Closure": "", "Change_operational_state": "",
}  # fmt: skip
_ROLES = {
    **dict.fromkeys(("Theme", "Entity", "Sought_entity", "Cotheme", "Device"), "object"),
    **dict.fromkeys(("Container_portal", "Containing_object"), "object"),
    **dict.fromkeys(("Goal", "Beneficiary", "Recipient"), "to"),
    "Source": "from",
    "Path": "via",
}
_PREPOSITIONS = frozenset("to in into on onto for from through via towards toward inside at of out off".split())  # noqa: SIM905
_BESIDE = frozenset({"near", "next", "by", "close", "beside"})
_STATES = {"on": "on", "off": "off", "open": "open", "close": "close", "shut": "close"}


def examples(folder: Path) -> Iterator[Example]:
    """Of the commands whose frames and roles all have a counterpart here."""
    for path in sorted(folder.glob("en/*/*.hrc")):
        for command in ElementTree.parse(path).iter("command"):
            tokens = {
                word.attrib["id"]: Token(word.attrib["surface"].lower()) for word in command.iterfind("tokens/token")
            }
            found = [_job(frame, tokens) for frame in command.iter("frame")]
            if jobs := [job for job in found if job] if all(found) else []:
                example = finished(list(tokens.values()), jobs, ())
                for pointers in example.pointers:  # the frames say nothing of these
                    pointers[POINTERS.index("refers")] = pointers[POINTERS.index("follows")] = UNLABELLED
                yield example


def _job(frame: ElementTree.Element, tokens: dict[str, Token]) -> Job | None:
    def words(element: ElementTree.Element) -> list[Token]:
        return [tokens[word.attrib["id"]] for word in element.iter("token") if word.attrib["id"] in tokens]

    act = _ACTS.get(frame.attrib["name"])
    if act == "":
        act = next((_STATES[token.text] for token in words(frame) if token.text in _STATES), None)
    if not act:
        return None
    job = new_job(act)
    job.classes["order"], job.verb = None, words(frame)[0]
    for element in frame.iter("frameElement"):
        kind, said = element.attrib["type"], words(element)
        if kind in ("Agent", "Operational_state") or (act == "go" and kind == "Theme"):
            continue
        role = "object" if act == "go" and kind == "Goal" else _ROLES.get(kind)
        role = "beside" if role == "to" and said and said[0].text in _BESIDE else role
        while said and said[0].text in _PREPOSITIONS | _BESIDE:
            said = said[1:]
        if not role or not said or role in job.roles:
            return None
        if role == "to" and said[0].text in ("me", "us", "here"):
            job.classes["act"] = "fetch"
        else:
            job.roles[role] = Mention("thing", said)
    is_whole = job.classes["act"] != "put" or "to" in job.roles or "beside" in job.roles
    return job if "object" in job.roles and is_whole else None
