"""The one way in which language fails."""


class NotUnderstood(Exception):
    """Some of the words could not be accounted for. The message points at them."""
