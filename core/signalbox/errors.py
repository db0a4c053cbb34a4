"""Failures that a person can act on. Each message names the cause, and doors show it as it is."""


class SignalboxError(Exception):
    """Something was refused or failed for a reason that the message gives."""


class InvalidInputError(SignalboxError, ValueError):
    """A value, file or setting cannot be used as written."""


class NotFoundError(SignalboxError):
    """Nothing has the given id."""


class NotAllowedError(SignalboxError):
    """The actor's role does not cover the action."""


class ForbiddenMoveError(SignalboxError):
    """The lifecycle has no such move from the current state."""


class StaleViewError(SignalboxError):
    """The thing changed after the actor looked at it."""


class StoreError(SignalboxError):
    """The database cannot be read or written."""


class RepositoryError(SignalboxError):
    """Git or GitHub failed. Trying again is safe."""
