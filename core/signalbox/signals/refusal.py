"""How the readers say that one record cannot be taken in."""


class RefusedError(Exception):
    """Carries the cause. It becomes a rejected record, and never reaches a caller."""

    def __init__(self, reason: str, lines_in: int = 0) -> None:
        super().__init__(reason)
        self.reason = reason
        self.lines_in = lines_in
        """How many lines below the record's first the fault lies."""
