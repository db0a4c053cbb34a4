"""Loads the rules in `rules/*.yaml` and a project's own, and matches them against failures."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain
from pathlib import Path
from re import _parser  # type: ignore[attr-defined]
from typing import Annotated, Any, Self

import yaml
from pydantic import BeforeValidator, Field, ValidationError, model_validator

from signalbox.errors import InvalidInputError
from signalbox.mining.failures import FailedCall
from signalbox.model.base import Value, stable_id
from signalbox.model.observation import CauseKind

LIBRARY_FOLDER = Path(__file__).with_name("rules")
PROJECT_FILE = "signalbox.rules.yaml"
LARGEST_FILE = 1_000_000
_MINER_VERSION = 1
"""Raise it when the code reads failures differently, and transcripts are mined again."""

# What a pattern may write in braces. All but `q` capture, for use in the wording.
_SHORTHANDS = {
    "q": r"[\"'`‘’]?",
    "name": r"(?P<name>[\w@][\w.:/@+-]{0,99}(?<![.:]))",
    "flag": r"(?P<name>-{0,2}[a-zA-Z][\w-]{0,60})",
    "host": r"(?P<name>[\w-]{1,63}(?:\.[\w-]{1,63}){0,8})",
    "path": r"(?P<name>(?:[A-Za-z]:(?=[\\/]))?[^\s\"'`‘’:]{1,300})",
    "variable": r"(?P<name>(?-i:[A-Z][A-Z0-9]*_[A-Z0-9_]{1,60}))",
}
_SHORTHAND = re.compile(rf"\{{({'|'.join(_SHORTHANDS)})\}}")
_FIELD = re.compile(r"\{(\w+)\}")
FROM_THE_CALL = ("program", "tool", "form", "parent", "target", "called")
"""What a wording may name besides what its patterns capture."""
# Traps come early, since their errors look like missing programs and files.
_ASKED_FIRST = (CauseKind.GUARD, CauseKind.TRAP, CauseKind.STALE_BUILD, CauseKind.HOOK)
_NEEDS_NO_WORDING = (CauseKind.ORDINARY, CauseKind.NO_SUCH_PATH, CauseKind.GUARD)
_NOT_FOR_RULES = (CauseKind.OTHER, CauseKind.CORRECTION, CauseKind.BROKEN_CODE)

_Texts = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class Example(Value):
    run: str = "./task"
    """The command, or what another tool was given."""
    tool: str = "Bash"
    output: str
    says: str | None = None
    """The wording that it must get."""


class Rule(Value):
    """Names one way of failing. docs/rules.md describes each field."""

    id: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{0,79}$")]
    kind: CauseKind = CauseKind.TRAP
    match: Annotated[_Texts, Field(min_length=1)]
    command: str | None = None
    says: str = ""
    name: str = "{name}"
    detail: str = ""
    family: str = ""
    remedy: str | None = None
    remedies: dict[str, str] = Field(default_factory=dict)
    tip: str | None = None
    personal: bool = False
    examples: tuple[Example, ...] = ()
    counterexamples: tuple[Example, ...] = ()

    def matches(self, failure: FailedCall, lowered: str) -> Iterator[tuple[dict[str, str], str]]:
        """Yield what each match captured, and its lines. `lowered` is the output in lower case."""
        for pattern, words in self._patterns:
            if not any(word in lowered for word in words):
                continue
            given = compiled(self.command or "").search(failure.shown[:8_000])
            for match in compiled(pattern).finditer(failure.output) if given else ():
                both = (given.groupdict() if given else {}) | match.groupdict()
                yield {name: text or "" for name, text in both.items()}, failure.line_of(match)

    @cached_property
    def _patterns(self) -> list[tuple[str, list[str]]]:
        return [(pattern, _needed_words(_parsed(pattern))) for pattern in self.match]

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.kind in _NOT_FOR_RULES:
            raise ValueError(f"a rule cannot be of the kind `{self.kind}`")
        if not self.says and self.kind not in _NEEDS_NO_WORDING:
            raise ValueError("`says` is missing")
        return self


class RuleFile(Value):
    rules: tuple[Rule, ...] = ()
    ignore: _Texts = ()


@dataclass(frozen=True, eq=False)
class Rulebook:
    rules: tuple[Rule, ...]
    """In the order in which they are asked."""
    own: tuple[Rule, ...]
    """Those of them that the project added, which come first."""
    ignore: tuple[str, ...]
    digest: str
    """Changes with anything that could change a finding, so that transcripts are mined again."""

    def get(self, rule_id: str) -> Rule | None:
        return next((rule for rule in self.rules if rule.id == rule_id), None)

    def advice_on(self, lint_rule: str) -> str | None:
        """Return the instruction that any rule has for a linter's rule of this name."""
        short = re.split("[ /]", lint_rule)[-1]
        known = (each for rule in self.rules for each in rule.remedies.items())
        return next((advice for names, advice in known if short in names.split()), None)

    def ignores(self, *names: str) -> bool:
        """Whether the project ignores a problem with this wording, rule id or group id."""
        return any(phrase.lower() in name.lower() for phrase in self.ignore for name in names)


def rules_of(project: Path | None = None) -> Rulebook:
    """Return the library's rules, after those of the project in this folder if it has any."""
    path = project / PROJECT_FILE if project else None
    if not (path and path.exists()):
        return _rulebook("")
    try:  # A rule that was pasted from a page may have no-break spaces, which no tool prints.
        if path.stat().st_size > LARGEST_FILE:
            raise InvalidInputError(f"{PROJECT_FILE} is larger than the limit of 1 MB.")
        return _rulebook(path.read_text(encoding="utf-8-sig").replace("\xa0", " "))
    except UnicodeDecodeError:
        raise InvalidInputError(f"{PROJECT_FILE} is not UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        raise InvalidInputError(f"{PROJECT_FILE} cannot be read: {error.strerror}.") from None


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(_expanded(pattern), re.IGNORECASE | re.MULTILINE)


def fields_of(template: str) -> list[str]:
    """Return the names that a wording has in braces."""
    return _FIELD.findall(template)


def filled(template: str, values: Mapping[str, str | None]) -> str:
    """Return a wording with its names replaced. Other braces stay as they are."""
    return _FIELD.sub(lambda field: values.get(field[1]) or "", template)


def check_patterns(rule: Rule) -> None:
    """Raise `ValueError` if a pattern is broken, or the wording names what none captures."""
    try:
        captured = {n for p in (*rule.match, rule.command or "") for n in compiled(p).groupindex}
    except re.error as error:
        raise ValueError(f"a pattern is not a regular expression ({error})") from None
    if any(compiled(pattern).search("") for pattern in rule.match):
        raise ValueError("a pattern matches every output")
    named = {name for text in (rule.says, rule.detail, rule.family) for name in fields_of(text)}
    named |= set(fields_of(rule.name)) - {"name"}
    if unknown := named - captured - set(FROM_THE_CALL):
        raise ValueError(f"no pattern captures `{{{min(unknown)}}}`")


@lru_cache(maxsize=8)
def _rulebook(project_text: str) -> Rulebook:
    own = _read(project_text, PROJECT_FILE)
    for rule in own.rules:
        try:
            check_patterns(rule)
        except ValueError as error:
            raise InvalidInputError(f"{PROJECT_FILE}: in the rule {rule.id}, {error}.") from None
    ids = [rule.id for rule in own.rules]
    if twice := next((name for name in ids if ids.count(name) > 1), None):
        raise InvalidInputError(f"{PROJECT_FILE}: two rules have the id {twice}.")
    texts, library = _library()
    rules = (*own.rules, *(rule for rule in library if rule.id not in ids))
    digest = stable_id(
        _MINER_VERSION, *texts, *(rule.model_dump_json() for rule in own.rules), length=8
    )
    return Rulebook(rules, own.rules, tuple(filter(str.strip, own.ignore)), digest)


@cache
def _library() -> tuple[list[str], list[Rule]]:
    texts = {p.name: p.read_text(encoding="utf-8") for p in sorted(LIBRARY_FOLDER.glob("*.yaml"))}
    rules = [rule for name, text in texts.items() for rule in _read(text, name).rules]
    return list(texts.values()), sorted(rules, key=_precedence)


def _precedence(rule: Rule) -> int:
    order = (*_ASKED_FIRST, *(kind for kind in CauseKind if kind not in _ASKED_FIRST))
    return order.index(rule.kind)


def _read(text: str, file_name: str) -> RuleFile:
    try:
        given = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        return RuleFile.model_validate(given or {})
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
        raise InvalidInputError(f"{file_name} is not valid YAML: {cause}") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(part + 1) if isinstance(part, int) else part for part in first["loc"])
        cause = first["msg"].removeprefix("Value error, ")
        raise InvalidInputError(f"{file_name}: {place or 'the file'}: {cause}.") from None


def _expanded(pattern: str) -> str:
    return _SHORTHAND.sub(lambda short: _SHORTHANDS[short[1]], pattern)


def _parsed(pattern: str) -> Sequence[Any]:
    # The shorthands hold no plain text, and parsing them would take most of the time.
    parsed: Sequence[Any] = _parser.parse(_SHORTHAND.sub(".", pattern))
    return parsed


def _needed_words(parsed: Sequence[Any]) -> list[str]:
    """Return texts of which every match holds one. Looking for those first is 50 times faster."""
    choices, literal = [], ""
    value: Any
    for operation, value in chain(parsed, [(None, None)]):
        if operation is _parser.LITERAL:
            literal += chr(value).lower()
            continue
        choices.append([literal])
        literal = ""
        if operation is _parser.SUBPATTERN:
            choices.append(_needed_words(value[-1]))
        elif operation is _parser.BRANCH:
            choices.append([word for branch in value[1] for word in _needed_words(branch)])
    return max(choices, key=lambda words: min(map(len, words)))
