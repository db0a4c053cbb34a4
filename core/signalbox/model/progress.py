"""How long work tells a door where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with the stage's name, the units done, and their total if it is known."""


def silent(stage: str, done: int, total: int | None) -> None:
    """Progress that nobody is watching."""
