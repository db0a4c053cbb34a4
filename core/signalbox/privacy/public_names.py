"""Names that look private and are not: modules, annotations, bots and routes."""

import re
from functools import cache

from signalbox.privacy.patterns import compiled

# Hosts that serve everyone the same modules, images and API groups.
_PUBLIC_HOST = (
    r"(?:(?:google\.)?golang\.org|go\.(?:uber\.org|opentelemetry\.io|etcd\.io|mongodb\.org)"
    r"|(?:[\w-]+\.)*(?:k8s|kubernetes|istio|cert-manager|argoproj)\.io|gorm\.io|socket\.io"
    r"|modernc\.org|gotest\.tools|honnef\.co|mvdan\.cc|mcr\.microsoft\.com)/"
    r"|cloud\.google\.com/go|docker\.io/library/"
)
# Go names a package by an address, in commands, imports and what its tools print.
_BEFORE_A_MODULE = (
    r"(?:\bgo (?:get|install|run|test|build|vet|list|doc|mod \w+)(?: -\S+)* "
    r"""|\b(?:import|package|module|require|downloading) ["`]?"""
    r"""|(?:\bok|FAIL|\?) *\t|FAIL |\t\\?"|(?m:^# ))$"""
)
_AFTER_A_MODULE = r"[ \t]v\d+\.\d"
_IN_A_MODULE = r"@(?:v\d|latest)|\.go\b"
_OF_A_PAGE = r"/(?:pull|issues|blob|tree|commit|-)/|\.git\b|\?|\.(?:internal|corp|local|lan)\b|^www"
_LOCAL = (
    r"https?://(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::[\w${}]+)?(?:/[^@]*)?"
    r"|file://(?:/|\[home\])[^@]*"
)

_TAGS = (
    "param params return returns throws type types typedef template see link example since todo"
    " deprecated override internal private public readonly property staticmethod classmethod"
    " abstractmethod dataclass cache lru_cache contextmanager overload pytest fixture patch media"
    " import apply layer keyframes font-face tailwind theme supports use mixin include latest next"
    " canary beta alpha stable main master head me file filename mention mentions echo summary"
    " description author default csv tsv json base64 uri dependabot renovate copilot claude codex"
    " coderabbitai github-actions objc"
)
# An annotation's name holds one of these words, as @JsonIgnore does. A person's does not.
_IN_ANNOTATIONS = (
    "Actor After Api Async Autowired Bean Before Binding Body Builder Cacheable Class Column Code"
    " Component Composable Conditional Config Configuration Constructor Controller Data Delete"
    " Deprecated Directive Disabled Embedded Enable Entity Environment Exception Generated Get"
    " Getter Guards Id Ignore Import Inject Injectable Input Interface Is Json Jvm Length Listener"
    " Many Mapper Mapping Matches Mock Mocks Module Nested Null Nullable Object Observable One"
    " Optional Output Override Param Patch Path Post Primary Profile Property Provides Published"
    " Put Qualifier Query Repository Request Retryable Scheduled Scope Serializable Service Setter"
    " Singleton Slf4j Spring State Suppress Table Test Transactional Transient Unique Use Valid"
    " Validated Value View"
)
_CALLED_CODE = r"(?i) (?:annotat|decorat|directive|macro|attribute|at-rule|tag\b|scope|package)"
_FILE_OR_MEMBER = (
    r"[\w.-]+\.(?:json|mdx?|txt|ya?ml|toml|xml|[cm]?[jt]sx?|py|go|rs|rb|java|sh|css|html|sql)"
    r"|[\w.-]+\.(?:csv|png|svg|jpe?g|gif|webp)|\w+file|AGENTS|CLAUDE|README|src|docs|tests?"
    r"|(?:app|router|pytest|mock|functools|click|typing)\.[\w.]+|(?:ts|agent)-[\w-]+"
    r"|v\d[\w.-]*"
)

_PAGES = "index dashboard settings feed overview profile page login search me new about"
_BEFORE_A_ROUTE = r"(?:\b(?:GET|HEAD|POST|PUT|PATCH|DELETE)|(?i:route|endpoint|page)s?:?) [`'\"]?$"
_AFTER_A_ROUTE = r"[\w/-]*[`'\"]? (?:route|endpoint|page)\b"


def is_public_address(match: re.Match[str]) -> bool:
    """This machine's own address, or a module's path: neither says who or where anyone is."""
    found = match[0]
    if "://" in found:
        return compiled(_LOCAL).fullmatch(found) is not None
    if compiled(_PUBLIC_HOST).match(found):
        return True
    return not compiled(_OF_A_PAGE).search(found) and bool(
        compiled(_IN_A_MODULE).search(found)
        or _follows(_BEFORE_A_MODULE, match)
        or compiled(_AFTER_A_MODULE).match(match.string, match.end())
        or _is_in_code_span(match)
    )


def is_no_mailbox(match: re.Match[str]) -> bool:
    """`icon@2x.png`, `left-pad@1.0.0-rc.final` or `git@github.com`."""
    user, _, host = match[0].rpartition("@")
    is_file = compiled(r"v?\d+\.\d.*|\dx\.\w+|.*\.(?:service|json|[jt]s|patch)").fullmatch(host)
    return bool(is_file) or (user == "git" and host in ("github.com", "gitlab.com"))


def is_nobody(match: re.Match[str]) -> bool:
    """Whether an @word is a tag, an annotation, a file or a bot."""
    word = match[0][1:]
    return bool(
        word.lower() in _words(_TAGS)
        or not _words(_IN_ANNOTATIONS).isdisjoint(compiled(r"[A-Z][a-z\d]*").findall(word))
        or compiled(_FILE_OR_MEMBER).fullmatch(word)
        or compiled(_CALLED_CODE).match(match.string, match.end())
        or _is_in_code_span(match)
    )


def is_route(match: re.Match[str]) -> bool:
    """Whether /home/… or /Users/… is a web page's path."""
    last = match[0].rpartition("/")[2]
    return bool(
        last.partition(".")[0] in _words(_PAGES)
        or last.isdigit()
        or _follows(_BEFORE_A_ROUTE, match)
        or compiled(_AFTER_A_ROUTE).match(match.string, match.end(), match.end() + 100)
    )


@cache
def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _follows(pattern: str, match: re.Match[str]) -> bool:
    start = match.start()
    return compiled(pattern).search(match.string, max(start - 40, 0), start) is not None


def _is_in_code_span(match: re.Match[str]) -> bool:
    before = match.string[max(match.start() - 400, 0) : match.start()].rpartition("\n")[2]
    after = match.string[match.end() : match.end() + 400].partition("\n")[0]
    return before.count("`") % 2 == 1 and "`" in after
