"""Signalbox reads agents' reports, finds what recurs, drafts the fix and checks that it worked."""

# The hook starts on every agent turn, so this file imports nothing, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from signalbox.api import Signalbox, SignalboxError

__version__ = "0.2.0"
__all__ = ["Signalbox", "SignalboxError"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'signalbox' has no attribute {name!r}")
    from signalbox import api

    return getattr(api, name)
