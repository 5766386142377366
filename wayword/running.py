"""Carrying an instruction out on a robot. The work is done in `session`."""

from wayword.session.run import Run

__all__ = ["Run"]
