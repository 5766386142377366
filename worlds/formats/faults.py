"""What is wrong with a world's data, before it is known which file and line that came from."""

Place = tuple[str | int, ...]

_LONGEST_QUOTE = 60


class Fault(Exception):
    """`place` is the keys and list positions that lead to the bad value."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(cause)
        self.place, self.cause = place, cause

    def __str__(self) -> str:
        steps = (f"item {step + 1}" if isinstance(step, int) else _shortened(step) for step in self.place)
        return f"{' > '.join(steps)}: {self.cause}" if self.place else self.cause


def wrong_type(place: Place, expected: str, found: object) -> Fault:
    return Fault(place, f"expected {expected}, found {described(found)}")


def described(value: object) -> str:
    match value:
        case None:
            return "nothing"
        case bool():
            return str(value).lower()
        case str():
            return _shortened(repr(value))
        case dict():
            return "a mapping"
        case list() | tuple():
            return f"a list of {len(value)}"
    return _shortened(str(value))


def _shortened(text: str) -> str:
    text = text if text.isprintable() else repr(text)[1:-1]
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
