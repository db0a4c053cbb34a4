"""What may go where. Every way out asks `text_for`, and docs/privacy.md has the table."""

from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache

from signalbox.privacy import orders, tool_text
from signalbox.privacy.origins import Origin, holds_only_names
from signalbox.privacy.public_text import sanitise, without_personal_details
from signalbox.privacy.secrets import mask_secrets

RULES_VERSION = 1
"""Raise it when masking changes. Registry files are then rewritten, and ids looked over."""


class Audience(Enum):
    COMMITTED_FILE = auto()
    """A registry file, and a report or a notification, which nobody reviews either."""
    PULL_REQUEST = auto()
    """A draft, which a person reads before it is published."""
    MODEL = auto()
    TEAM_SERVER = auto()
    AGENT_PROMPT = auto()
    """What an agent is told: by the hook, or as a known problem."""
    AGENT_LOOKUP = auto()
    """Records that an agent asks to see: earlier turns, and a problem's evidence."""


class Form(Enum):
    """The form in which text may reach an audience. Each has its secrets masked."""

    WHOLE = auto()
    RECORD = auto()
    """Without orders to agents, whether it gives or quotes them."""
    IMPERSONAL = auto()
    """Without people's names, addresses, logins and numbers."""
    PUBLIC = auto()
    """Impersonal, and without hosts, links, private folders or blocks of code."""
    EXCERPT = auto()
    """Public, and without any sentence that tells its reader what to do."""
    WORDING = auto()
    """An excerpt without what an error quoted, or any folder outside the repository."""
    NAMES = auto()
    """As wording, and only if all that was put into it is short names."""
    NOTHING = auto()


TextFor = Callable[[Audience, Origin, str], str]
"""`text_for`, with a home's list of names."""

_ORIGINS = (Origin.OURS, Origin.REVIEWER, Origin.AGENT, Origin.TOOL, Origin.PERSON)
_ROWS = {
    Audience.COMMITTED_FILE: "WORDING     PUBLIC      PUBLIC      WORDING     NOTHING",
    Audience.PULL_REQUEST:   "PUBLIC      PUBLIC      PUBLIC      EXCERPT     NOTHING",
    Audience.MODEL:          "PUBLIC      PUBLIC      PUBLIC      EXCERPT     PUBLIC",
    Audience.TEAM_SERVER:    "IMPERSONAL  IMPERSONAL  IMPERSONAL  IMPERSONAL  NOTHING",
    Audience.AGENT_PROMPT:   "NAMES       WHOLE       RECORD      NOTHING     NOTHING",
    Audience.AGENT_LOOKUP:   "PUBLIC      WHOLE       RECORD      EXCERPT     RECORD",
}  # fmt: skip
POLICY = {
    (audience, origin): Form[form]
    for audience, row in _ROWS.items()
    for origin, form in zip(_ORIGINS, row.split(), strict=True)
}


@lru_cache(maxsize=4096)  # A cycle writes the same examples to files and drafts again and again.
def text_for(audience: Audience, origin: Origin, text: str, names: tuple[str, ...] = ()) -> str:
    """Return the text as the audience may have it, which is empty if they may have none of it.

    `names` are the people listed under `[privacy]`.
    """
    form = POLICY[audience, origin]
    if form is Form.NOTHING or (form is Form.NAMES and not holds_only_names(text)):
        return ""
    if form is Form.WHOLE:
        return mask_secrets(text)
    if form is Form.RECORD:
        return orders.without_orders_to_agents(mask_secrets(text))
    text = (
        without_personal_details(text, names) if form is Form.IMPERSONAL else sanitise(text, names)
    )
    if origin is Origin.TOOL:
        text = tool_text.without_bare_passwords(text)
    if form in (Form.WORDING, Form.NAMES):
        text = tool_text.without_values(text)
    return orders.without_orders(text) if form in (Form.EXCERPT, Form.WORDING) else text
