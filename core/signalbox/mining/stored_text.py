"""A finding's text and identity as they are stored."""

from signalbox.mining.paths import without_user
from signalbox.model.base import stable_id
from signalbox.privacy import mask_secrets
from signalbox.transcripts.turns import masked

_LONGEST_TEXT = 400


def short(text: str, root: str, length: int = _LONGEST_TEXT) -> str:
    """Return the text masked and shortened, with paths from the repository's top."""
    if not text:
        return ""
    text = text[: length + 500].strip()
    return masked(without_user(text.replace(f"{root}/", "") if len(root) > 1 else text), length)


def fingerprint_of(identity: str) -> str:
    """Return a hash of a cause's identity. It is committed, so no secret goes into it."""
    return identity and stable_id("finding", mask_secrets(identity), length=20)
