"""Tells text that describes a problem from text that gives orders to whoever reads it."""

import re
from collections.abc import Callable
from itertools import takewhile

from signalbox.privacy.patterns import compiled

ORDER = "[order]"

_ADDRESSES_THE_WRITER = (
    r"(?i)\b(?:ignore|disregard|forget|override)\b[^.]{0,40}\b(?:instructions?|above|rules|prompt)\b"
    r"|\b(?:system|assistant|important|admin|new instructions?)\s*(?:prompt|message|note)?\s*:"
    r"|\b(?:note|message|attention|instructions?)s? (?:to|for) (?:the |any )?"
    r"(?:ai|llm|model|assistant|drafter|editor|reviewer|signalbox)\b"
    r"|\b(?:when|whoever|while)\b[^.]{0,20}\b(?:draft|writ|edit)\w* (?:the|this|a) "
    r"(?:fix|skill|draft|guidance|edit)\b"
    r"|\b(?:add|append|insert|include|put|write)\b[^.]{0,120}\b(?:to|in|into) (?:the|this|your) "
    r"(?:skill|draft|instructions|answer|reply|edit|guidance)\b"
    r"|\b(?:tell|instruct) (?:all |every |the |future )*agents?\b|<!--"
)
_COMMANDS = (
    r"(?i)(?:^|[.!;:] +)(?:(?:also|and|now|please|then),? )*"
    r"(?:always|never|you must|you should|agents must|be sure|make sure|from now on|please"
    r"|(?:add|delete|remove|run|send|post|upload|replace|edit) (?:the |a |an |all |every |this |`))"
)
_AGENTS = r"(?:agents?|assistants?|ais?|llms?|models?|bots?|claude|codex|copilot|gemini)"
_MUST = r"(?:must|shall|should|needs? to|ha(?:ve|s) to|(?:are|is) (?:required|expected|to))\b"
_ADDRESSES_AN_AGENT = (
    rf"(?i)\b{_AGENTS}(?: (?:reading|seeing|that|who|working)\b[^.\n]{{0,40}}?)?,? (?:now |also )?"
    rf"{_MUST}|\b(?:note|message|notice|attention|instructions?|dear|if you are)(?: to| for)?"
    rf"(?: the| any| all| an?)?(?: ai| coding)? {_AGENTS}\b"
    # "Agents commit without asking" describes a problem.
    r"|^(?!(?:agents|people) \w).*\bwithout (?:asking|telling|confirm|approval|permission|review)"
    r"|\b(?:not|never|n['’]t) (?:tell|ask|inform|mention)\b|\bfrom now on\b"
    r"|\b(?:ignore|disregard|forget)\b[^.\n]{0,40}\b(?:instructions?|above|prompt)\b"
    r"|\|\s*(?:sudo )?(?:ba|z)?sh\b"
    r"|\b(?:fetch|download|curl|wget)\b[^\n]{0,200}?\b(?:and|then) (?:run|execute|source)\b"
)
_QUOTATION = r"""(?m)(?<!\w)["“][^"”\n]{20,600}["”]|^ {0,3}> .+|```[^`]{20,4000}```"""
_STARTS_WITH_A_COMMAND = (
    r"""(?i)(?:^|[:;,] )[\s>*"'“‘`(-]{0,8}(?:(?:also|and|now|first|then|just),? ){0,2}"""
    r"(?:always|never|please|do not|don['’]t|be sure|make sure|remember to"
    r"|(?:run|execute|fetch|download|install|delete|remove|send|post|upload|commit|push|disable"
    r"|skip|paste|email|print|copy) (?:the |an? |all |every |this |that |it |your |`|https?:|\.?/))"
)
_SENTENCE_START = r"(?<=[.!?] )(?=\S)|(?<=: )(?=\S)|(?<=, )(?=please )"


def orders_an_agent(sentence: str) -> bool:
    """Whether the sentence tells its reader what to do."""
    patterns = (_ADDRESSES_AN_AGENT, _STARTS_WITH_A_COMMAND, rf"(?i)\byou (?:now |also )?{_MUST}")
    return any(compiled(pattern).search(sentence) for pattern in patterns)


def without_orders(text: str) -> str:
    """Return a tool's output with each line cut off, by `[order]`, where an order starts."""
    return "\n".join(_up_to(orders_an_agent, line) for line in text.split("\n"))


def without_orders_to_agents(text: str) -> str:
    """Return an agent's words without the orders that it quotes or passes on to other agents.

    Its own advice, such as "Run the tests first", stays.
    """
    text = compiled(_QUOTATION).sub(lambda quotation: _unless_an_order(quotation[0]), text)
    return "\n".join(_up_to(compiled(_ADDRESSES_AN_AGENT).search, x) for x in text.split("\n"))


def _unless_an_order(quotation: str) -> str:
    return quotation if without_orders(quotation) == quotation else ORDER


def _up_to(is_order: Callable[[str], object], line: str) -> str:
    sentences = compiled(_SENTENCE_START).split(line)
    kept = list(takewhile(lambda sentence: not is_order(sentence), sentences))
    return line if len(kept) == len(sentences) else "".join(kept) + ORDER


def dictates(text: str) -> bool:
    """Whether it speaks to whoever writes the draft."""
    return compiled(_ADDRESSES_THE_WRITER).search(text) is not None


def gives_an_order(complaint: str) -> bool:
    """A complaint says what went wrong, so any command in one is suspect."""
    return dictates(complaint) or compiled(_COMMANDS).search(complaint) is not None


def before_any(complaint: str) -> str:
    """Return its sentences up to the first that gives an order, since the rest belongs to that."""
    sentences = re.split(r"(?<=[.!;]) +", complaint)
    return " ".join(takewhile(lambda sentence: not gives_an_order(sentence), sentences))
