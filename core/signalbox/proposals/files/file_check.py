"""Reads the file against the evidence: does it say this already, or say the opposite?"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations

from signalbox.model.draft import FileLine
from signalbox.proposals.files.outline import front_matter_of, split_lines
from signalbox.proposals.wording.case import Case
from signalbox.proposals.wording.instruction import OPEN_QUESTION, Instruction
from signalbox.proposals.wording.safe_text import CODE_SPAN, spans
from signalbox.proposals.wording.terms import all_terms, shared, terms
from signalbox.proposals.wording.ways_around import is_warned_against

_MOST_LINES = 5
_FEWEST_TERMS = 3
_NEARLY_ALL = 0.8
# A lone name, a folder, a bare git command or a comparison in code is mentioned for many reasons.
_COMMONPLACE = re.compile(r"[^ /.]+|\S+/|(?:\S+ )?git \w+|.* [!=]= .*")
_CONDITION = re.compile(r"^(?:If|When|To|For|On|Before|After) | before ")
_OPENING_CONDITION = re.compile(r"(?:If|When|Before|After) ([^,`]+),")
_A_FILE = re.compile(r"[\w./-]+\.[a-z]{2,5}")
INSTALLS = re.compile(r"[^`]*`\w+ (?:install|ci|sync)`")  # Everyone knows when that is needed.
_NO_BEFORE = re.compile(
    r"(?i)\b(?:no|without) (?:\w+ ){0,3}(?:`[^`]+`(?:,| or) )*(?:(?:option|field) for )?$"
)
_WITHOUT = re.compile(r" without `([^`]+)`")
_MISSING_AFTER = re.compile(r"(?i) (?:\w+ )?(?:does not|doesn't|no longer|is not|is gone|fails)\b")
_RULED_OUT = re.compile(
    r"(?i)[^.`]{0,30}\b(?:can ?not|can't|must not|must never|is (?:not allowed|forbidden|banned))"
)
_DID_NOT_WORK = re.compile(
    r"(?i)\b(?:fail\w*|broke\w*|wrong|outdated|deprecated|removed|renamed|no longer|no such"
    r"|not (?:exist|work|found|installed|available)|doesn't|hangs?|but)\b"
)


def already_said(path: str, text: str, instruction: Instruction) -> list[FileLine]:
    """The first passage that gives the same advice, or that leaves the same question open."""
    exact, action = instruction.line, instruction.action or ""
    installs = INSTALLS.match(instruction.sentence)
    commands, avoided = advised(action)[: 1 if installs else None], _avoided(action)
    names_a_command = not all(map(_COMMONPLACE.fullmatch, commands))
    wanted = terms(action or exact)
    # A list of commands does not say when each is needed.
    is_conditional = _CONDITION.search(instruction.sentence) and not installs
    occasion, enough = _occasion(instruction.sentence, commands) if is_conditional else (set(), 0)

    def says_it(passage: str, lead_in: str) -> bool:
        if exact in passage:
            return True
        if not action or OPEN_QUESTION.search(passage):
            return False
        if any(_lists_alike(passage, right, wrong) for right in commands for wrong in avoided):
            return False
        if names_a_command:
            names_them = all(_recommends(passage, command) for command in commands)
            return names_them and len(shared(occasion, terms(passage, lead_in))) >= enough
        has_its_words = len(shared(wanted, terms(passage))) >= _NEARLY_ALL * len(wanted)
        return len(wanted) >= _FEWEST_TERMS and has_its_words

    lead_in = ""
    for line in passages(path, text):
        if says_it(line.text, lead_in):
            return [line]
        if line.text.startswith("#") or line.text.endswith(":"):
            lead_in = line.text
    return []


def _occasion(sentence: str, names: list[str]) -> tuple[set[str], float]:
    """Return the terms that say when advice applies, and how many of them a passage must have."""
    # Many rules name one file. Only most of the same condition shows that two are the same rule.
    if (opening := _OPENING_CONDITION.match(sentence)) and all(map(_A_FILE.fullmatch, names)):
        return (wanted := terms(opening[1])), len(wanted) / 2
    return (wanted := terms(sentence) - terms(*names)), min(len(wanted), 1)


def orders_alike(path: str, text: str, instruction: Instruction) -> bool:
    """Whether a line opens with the instruction's verb, and has half of its first clause."""
    clause = re.split(r"[,;`(]| with ", instruction.sentence)[0]
    wanted, verb = all_terms(clause), re.escape(clause.partition(" ")[0])
    opens_alike = re.compile(rf"(?i)[\W\d]*(?:always )?{verb}\b")
    lines = (line.text for line in passages(path, text) if opens_alike.match(line.text))
    return any(2 * len(wanted & all_terms(line)) >= max(len(wanted), 4) for line in lines)


def contradicted(path: str, text: str, instruction: Instruction, case: Case) -> list[FileLine]:
    """Lines that recommend what failed, or that call unknown what is known by now."""
    wrong = set(_what_failed(case, instruction)) - set(advised(instruction.action or ""))
    problem = terms(case.summary)

    def is_contradicted(passage: str) -> bool:
        if instruction.action and OPEN_QUESTION.search(passage):
            return 2 * len(shared(problem, terms(passage))) > len(problem)
        return any(_recommends(passage, name) for name in wrong)

    return [line for line in passages(path, text) if is_contradicted(line.text)][:_MOST_LINES]


def _what_failed(case: Case, instruction: Instruction) -> Iterator[str]:
    if not case.observed:
        for complaint in filter(_DID_NOT_WORK.search, case.quotes):
            yield from spans(complaint)
        yield from _avoided(instruction.action or "")
    elif wrapper := _WITHOUT.search(instruction.action or ""):
        yield wrapper[1]
    elif case.observed.name_is_wrong and (name := case.observed.name):
        # A plain word such as `lint` is wrong only after the words that it failed after.
        calls = (example.call or "" for example in case.observed.examples)
        used = (re.search(rf"(?:[\w-]+ ){{1,2}}{re.escape(name)}(?![\w-])", c) for c in calls)
        yield from [found[0] for found in used if found] if name.isalpha() else [name]
        # A map of the folders often leaves out the first, which its heading gives.
        parts = name.split("/")
        yield from (f"`{'/'.join(parts[start:])}" for start in range(1, len(parts) - 1))


def forbidding(path: str, text: str, commands: list[str]) -> list[FileLine]:
    """Return the lines that warn against one of these commands."""

    def forbids(passage: str, command: str) -> bool:
        return any(
            is_warned_against(passage, found.start()) or _RULED_OUT.match(passage, found.end())
            for found in re.finditer(rf"`{re.escape(command)}`", passage)
        )

    whole = [command for command in commands if " " in command]
    return [x for x in passages(path, text) if any(forbids(x.text, command) for command in whole)]


def advised(action: str) -> list[str]:
    """Return the code spans that a text recommends, and not those that it warns against."""
    found = CODE_SPAN.finditer(action)
    return [span[1].strip() for span in found if not _is_denied(action, *span.span())]


def _avoided(action: str) -> set[str]:
    return set(spans(action)) - set(advised(action))


def _recommends(passage: str, command: str) -> bool:
    whole = rf"`?(?<![\w.-]){re.escape(command)}(?![\w-]|[.:/]\w)`?"
    return any(not _is_denied(passage, *found.span()) for found in re.finditer(whole, passage))


def _lists_alike(passage: str, one: str, other: str) -> bool:
    """Whether it names the two side by side, and so prefers neither."""
    pairs = permutations(map(re.escape, (one, other)))
    return any(re.search(rf"`{a}`(?:/|, | or | and )`{b}`", passage) for a, b in pairs)


def _is_denied(text: str, start: int, end: int) -> bool:
    is_missing = _NO_BEFORE.search(text[:start]) or _MISSING_AFTER.match(text, end)
    return bool(is_missing) or is_warned_against(text, start)


@lru_cache(maxsize=64)
def passages(path: str, text: str) -> list[FileLine]:
    """Each line, joined with those that its sentence was wrapped onto."""
    skipped = len(split_lines(front_matter_of(text)))
    found: list[FileLine] = []
    previous = ""
    for number, line in enumerate(map(str.strip, split_lines(text)[skipped:]), skipped + 1):
        is_wrapped = len(previous) > 50 and previous[-1] not in ".:|" and re.match(r"[\w`]", line)
        if is_wrapped and not re.match(r"\d+[.)] |```", line):
            found[-1] = found[-1].but(text=f"{found[-1].text} {line}")
        elif line:
            found.append(FileLine(path=path, number=number, text=line))
        previous = line
    return found
