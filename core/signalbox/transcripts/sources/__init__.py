"""The agents whose transcripts can be read. A new one is one file here and one row below."""

from signalbox.model.words import listed
from signalbox.transcripts.sources import claude_code, codex, copilot, gemini, opencode

SOURCES = (claude_code.SOURCE, codex.SOURCE, copilot.SOURCE, opencode.SOURCE, gemini.SOURCE)


def title_of(agent: str) -> str:
    return next((source.title for source in SOURCES if source.agent == agent), agent)


def titles() -> str:
    return listed([source.title for source in SOURCES])
