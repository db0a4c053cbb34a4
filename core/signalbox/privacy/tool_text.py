"""Masks what commands and their errors hold: bare passwords, and the values that errors quote."""

import re

from signalbox.privacy import places
from signalbox.privacy.patterns import SECRET, Mask, compiled
from signalbox.privacy.secret_values import is_made_up, is_stand_in

_WORD = r"""(?<![^\s"'`=(])(?P<it>[^\s"'`=()-][^\s"'`=()]{4,80}[^\s"'`=().,:;])(?![^\s"'`).,:;])"""
# Paths, versions, hashes, rule ids and names in code have digits too.
_NO_PASSWORD = (
    r".*(?:[/\\\[\]{}<>…|:]|\.[A-Za-z]{1,5}$|@[v^~]?\d+(?:\.|$)|@(?:latest|next)$|@\w+\.|&&|\*$).*|[\d\W_]+\w{0,3}"
    r"|[0-9a-f-]{7,}|[A-Z\d_-]+|[a-z\d]+(?:[-_.]+[a-z\d]+)+|(?:python|node|pip|go|gcc|net)[\d.]+"
    r"|[A-Za-z_.-]+(?:\d[A-Za-z_.-]+)?"
)
_SIGNS_IN = (
    r"(?i:log-?[io]n|sign-?in|passwd|password|(?:add|create)[_-]?user|useradd|authenticate)"
    r"(?:\.\w{1,4})?"
)
_AN_ARGUMENT = r"""["']?(?P<it>[^\s"'`|;&<>-][^\s"'`|;]{2,80})["']?"""
# `login USER PASSWORD` or `password NEW`, as the last words of a command.
_AFTER_SIGNING_IN = (
    rf"(?m)(?:^|&& |; )(?:[a-z./][\w./-]{{0,80}} ){{0,3}}?[\w./-]{{0,80}}?"
    rf"(?:{_SIGNS_IN} [\w@.\[\]-]{{1,80}}|admin password) {_AN_ARGUMENT}(?= *(?:$|[|;&]|-|2>))"
)
_THE_LOGIN = (
    rf"(?m)(?:^|&& |; )(?:[a-z./][\w./-]{{0,80}} ){{0,3}}?[\w./-]{{0,80}}?{_SIGNS_IN} "
    r"(?P<it>[A-Za-z][\w.-]{1,80})(?= \[secret\]| *(?:$|[|;&]|-|2>))"
)
_QUOTED = r"""(?<!\w)(?P<quote>["'`])(?P<it>[^\n]{1,300}?)(?:(?P=quote)(?!\w)|$)"""
_CURLY = r"[‘“«](?P<it>[^\n’”»]{1,300})"
_OF_CODE = (
    r"(?i)\b(?:module|package|script|command|option|flag|argument|property|type|function|method"
    r"|import|export|variable|attribute|tool|target|task|rule|plugin|field|parameter|named"
    r"|reading|run|use|try):? $"
)
_CODE = (
    r"\W*|\[\w+\]|--?[\w-]+|[A-Z]+(?:_[A-Z\d]+)+|(?:[\w@.-]+/)*[\w.-]*"
    r"\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|sh|json|toml|ya?ml|lock|md|env)"
)
_SYSTEM_FOLDER = r"(?:usr|bin|sbin|lib|etc|dev|proc|var/run|api|v\d)\b"
_ANY_OUTSIDE_FOLDER = rf"{places.PATH_START}(?:/(?!{_SYSTEM_FOLDER})[\w.-]++|\.\.|…)|\bC:"


def without_bare_passwords(text: str) -> str:
    """Mask the words of a command, or of its output, that stand for a password or its login."""
    after = Mask(SECRET, "", _AFTER_SIGNING_IN, lambda match: is_stand_in(match["it"]))
    text = Mask(SECRET, "", _WORD, _is_no_password).apply(after.apply(text))
    return Mask("[login]", "", _THE_LOGIN, _is_prose).apply(text)


def without_values(wording: str) -> str:
    """Return a failure's wording without what the error quoted, or any folder that is outside.

    The tool's words begin after the first colon. The names of code, such as a module's, stay.
    """
    ours, colon, said = wording.partition(": ")
    for pattern in (_QUOTED, _CURLY):
        said = Mask("[quoted]", "", pattern, _is_code).apply(said)
    ours = Mask("[quoted]", "", _QUOTED, lambda m: m["quote"] == "`" or _is_code(m)).apply(ours)
    return without_outside_folders(ours + colon + said)


def without_outside_folders(wording: str) -> str:
    """A finding's paths are relative to the repository, so any other is somebody's own."""
    return places.mask_folders(wording, _ANY_OUTSIDE_FOLDER)


def _is_no_password(match: re.Match[str]) -> bool:
    return compiled(_NO_PASSWORD).fullmatch(match["it"]) is not None or not is_made_up(match["it"])


def _is_prose(match: re.Match[str]) -> bool:
    """As in "login failed". A command that names a login has a password, or is a script."""
    has_password = match.string.startswith(f" {SECRET}", match.end())
    return not has_password and not re.search(r"[\w.]/\S+ \S+$", match[0])


def _is_code(match: re.Match[str]) -> bool:
    before = match.string[max(match.start() - 20, 0) : match.start()]
    is_named = compiled(_OF_CODE).search(before) and len(match["it"].split()) <= 3
    return bool(is_named or compiled(_CODE).fullmatch(match["it"]))
