"""What may go where, what is masked on the way, and how text stays text once shown."""

from signalbox.privacy.audiences import Audience, TextFor, text_for
from signalbox.privacy.markup import markdown_text, spreadsheet_text, terminal_text
from signalbox.privacy.origins import Origin, origin_of_finding
from signalbox.privacy.public_text import may_be_masked_from, public_run_id, sanitise, was_masked
from signalbox.privacy.secrets import mask_secrets, mask_secrets_in

__all__ = [
    "Audience",
    "Origin",
    "TextFor",
    "markdown_text",
    "mask_secrets",
    "mask_secrets_in",
    "may_be_masked_from",
    "origin_of_finding",
    "public_run_id",
    "sanitise",
    "spreadsheet_text",
    "terminal_text",
    "text_for",
    "was_masked",
]
