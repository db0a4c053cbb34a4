"""Masks what must not leave: people, addresses, folders and code, as well as secrets."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from signalbox.privacy import places, public_names
from signalbox.privacy.patterns import SECRET, Mask, compiled
from signalbox.privacy.secrets import mask_secrets

_MARK = r"\[(?:secret|code|url|email|home|handle|name|host|login|path|quoted|order)\]"
_REST_OF_URL = r"""(?:[^\s<>"'`]*[^\s<>"'`.,;:!?)\]}]|(?=\[secret))(?:(?<=\[secret)\])?"""
_TEAM = r"[\w-]{0,40}(?:team|squad|owners|maintainers|admins|reviewers|devs|engineers|on-?call)"
# A fence or a tag that is never closed is being talked about, unless a language and a line follow.
_CODE_BLOCK = (
    r"(?s)(?<!`)(`{3,20}+)(?!`)(?:.*?\1`*|[\w+-]{1,20}\r?\n(?:[^\n]|\n(?!\s*\n))*+)"
    r"|(?<!  )(?<!~)~~~[\w+-]{0,20}\r?\n(?:(?!\n~~~).){0,20000}+\n~~~+"
    r"|(?<!`)(?i:<pre(?: [^<>]{0,200})?>(?:(?!</?pre\b).)*+</pre>)"
)
_HOME = (
    r"(?i:\b[a-z]:[\\/]{1,2}(?:Users|Documents and Settings)[\\/]{1,2})"
    r"(?:[\w.'-]{1,40}(?: [\w.'-]{1,40}){1,2}(?=\\)|[\w.~-]*[\w~])"
    r"|(?:(?<![\w\]@~)])(?<!\.)|(?<=\\[nt]))"
    r"(?:/mnt/[a-z]|/[a-z]|/var|/usr|/export)?/(?:home|Users)/[\w.@-]*\w"
)


_CODE = Mask("[code]", "", _CODE_BLOCK)
_URLS = (
    Mask(
        "[url]",
        ":",
        r"(?i)(?:(?<![a-z0-9+])[a-z][a-z0-9+]{0,20})?://" + _REST_OF_URL,
        public_names.is_public_address,
    ),
    Mask(
        "[url]",
        "@",
        r"(?<![\w.-])[\w.-]++@(?!npm:|workspace:|file:|link:)[A-Za-z][\w.-]*+"
        r":(?=[\w~/.-]{0,80}(?:/|\.git))" + _REST_OF_URL,
    ),
)
_EMAIL = Mask(
    "[email]",
    "@",
    r"(?<![\w.%+-])(?:mailto:)?[\w.%+-]++(?:'[\w.%+-]++)?"
    r"@(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,}+(?!\w)",
    public_names.is_no_mailbox,
)
_BARE_URL = Mask(
    "[url]",
    ".",
    r"(?<![\w.-])(?:(?<![\w.]/)|(?<!vendor/)(?<!/mod/)(?=git(?:hub|lab)\.|bitbucket\.))"
    rf"(?:(?i:www)\.|(?:[\w-]{{1,63}}\.){{1,8}}(?:{places.DOMAINS})(?::\d{{1,5}})?/(?!Contents/))"
    + _REST_OF_URL,
    public_names.is_public_address,
)
_HOMES = (
    Mask("[home]", "", _HOME, public_names.is_route),
    # Claude Code names a project's folder after its path.
    Mask("[home]", "-", r"(?<=projects/)-(?:Users|home)-[\w-]+"),
    Mask("[home]", "~", r"(?<![\w~/])~[a-z][\w.-]{1,31}(?=/)"),
)
_HANDLES = (
    Mask("[handle]", "@", rf"(?<![\w@\]/])@[\w-]{{1,40}}/(?i:{_TEAM})[\w-]*"),
    # Not `react@18`, the package `@types/node`, or a decorator's call.
    Mask(
        "[handle]",
        "@",
        r"(?<![\w@\]])(?<![^\]]/)@[^\W\d](?:[\w-]|\.(?=\w))*+(?!\(|/(?!@))",
        public_names.is_nobody,
    ),
)
_SOCIAL_SECURITY_NUMBERS = (
    Mask(SECRET, "-", r"(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])"),
    Mask(
        SECRET, "", r"(?i)(?:ssn|social.security(?:.n\w{1,5})?)\W{1,5}(?P<it>\d{3} ?\d\d ?\d{4})\b"
    ),
)
_PERSONAL = (*_SOCIAL_SECURITY_NUMBERS, _EMAIL, *places.LOGINS)
# In order: a URL may hold what looks like an email, and an email what looks like a handle.
_PRIVATE = (_CODE, *_URLS, *_PERSONAL, _BARE_URL, *_HOMES, *_HANDLES, *places.PLACES)
_OPAQUE_ID = (
    r"(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?:[a-z]{1,4}[-_])?[0-9a-f]{8,64})"
    r"|[0-7][0-9A-HJKMNP-TV-Z]{25}|(?:run[-_]?|r)?[0-9]{1,20}"
)


def sanitise(text: str, names: Iterable[str] = ()) -> str:
    """The text as it may be published, with each private part replaced by a mark such as `[email]`.

    Versions, commit hashes, commands, the repository's paths, and the names of tools and packages
    stay. Idempotent.
    """
    return places.mask_folders(_masked(text, names, _PRIVATE))


def without_personal_details(text: str, names: Iterable[str] = ()) -> str:
    """Return the text without secrets and people's details. Hosts, links, paths and code stay."""
    return _masked(text, names, _PERSONAL)


def was_masked(text: str) -> bool:
    """Whether the text carries a mark left by `mask_secrets` or `sanitise`."""
    return compiled(_MARK).search(text) is not None


def may_be_masked_from(masked: str, text: str) -> bool:
    """Whether other rules, or other configured names, could have made `masked` of the text."""
    first, *pieces = compiled(_MARK).split(masked)
    if not pieces:
        return masked == text
    if not (text.startswith(first) and text.endswith(pieces[-1])):
        return False
    done = len(first)
    for piece in pieces:
        if (found := text.find(piece, done + 1)) < 0:
            return False
        done = found + len(piece)
    return True


def public_run_id(run_id: str) -> str:
    """The id if it is opaque, else a short hash: slugs name customers and branches. Idempotent."""
    if compiled(_OPAQUE_ID).fullmatch(run_id) and mask_secrets(run_id) == run_id:
        return run_id
    import hashlib  # Slow to import, and the hook never gets here.

    return "run-" + hashlib.sha256(run_id.encode(errors="replace")).hexdigest()[:12]


def _masked(text: str, names: Iterable[str], masks: Sequence[Mask]) -> str:
    people = _names_pattern(tuple(names))
    # One mask can uncover another's boundary, as in `kim@example.com@lee`.
    for _ in range(8):
        before, text = text, mask_secrets(text)
        for mask in masks:
            text = mask.apply(text)
        if people:
            text = people.sub(lambda match: match["mark"] or "[name]", text)
        if text == before:
            break
    return text


@lru_cache(maxsize=8)
def _names_pattern(names: tuple[str, ...]) -> re.Pattern[str] | None:
    longest_first = sorted(
        (name.split() for name in names if name.strip()), key=lambda words: -len("".join(words))
    )
    if not longest_first:
        return None
    spellings = "|".join(r"[\s._-]{1,3}".join(map(re.escape, words)) for words in longest_first)
    # Scripts without spaces have no word boundaries, so only these letters make a longer word.
    letter = "[a-zÀ-ÖØ-öø-ɏͰ-ԯ]"
    return re.compile(rf"(?P<mark>{_MARK})|(?i:(?<!{letter})(?:{spellings})(?!{letter}))")
