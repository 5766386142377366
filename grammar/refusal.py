"""The one way in which language fails."""


class NotUnderstood(Exception):
    """Some of the words could not be accounted for. The message points at them."""


class Ambiguous(NotUnderstood):
    """The words are all known and have two meanings, so no other parser may pick one."""
