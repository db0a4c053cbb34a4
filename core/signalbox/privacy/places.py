"""Finds what says where a team works and under which logins: hosts, accounts and folders."""

import re

from signalbox.privacy.patterns import Mask, compiled

_INTERNAL = "internal|local|localdomain|corp|lan|intranet|intra|svc|consul|arpa"
_COMMON = "com|org|net|io|cloud|edu|gov"
# These also end names in code, such as `Dockerfile.dev` and `user.name.de`.
_AMBIGUOUS = (
    "dev|ai|app|co|ht|tech|xyz"
    "|at|au|be|br|ca|ch|cn|cz|de|dk|es|eu|fi|fr|ie|il|it|jp|kr|nl|no|nz|ru|se|uk|us"
)
DOMAINS = f"{_INTERNAL}|{_COMMON}|{_AMBIGUOUS}"

# Services whose hosts are the same for everyone. Not those that give each customer a host.
_SHARED_HOST = (
    r"localhost|host\.docker\.internal|(?:[\w-]+\.)*(?:(?:github|githubusercontent|gitlab|npmjs"
    r"|yarnpkg|docker|google|googleapis|microsoft|anthropic|openai|claude|stripe|ubuntu|example)"
    r"\.com|(?:npmjs|pypi|python|pythonhosted|golang|rubygems|nuget|maven|apache|gradle|debian"
    r"|nodejs|bitbucket|example)\.org|(?:crates|docker|ghcr|gcr|quay|k8s|kubernetes|socket)\.io"
    r"|(?:asp|vb|ado)\.net|huggingface\.co|go\.dev|claude\.ai)"
)
_FILE_OR_CODE = (
    r"(?:env|settings|config|compose|docker-compose|dockerfile|threading|this|self|process|import"
    r"|java|javax|com|org|io|sys|os)\..*"
)
_DOTTED = r"(?:[a-z\d][a-z\d-]{0,62}\.)"
_HOST = (
    rf"(?<![\w./-])(?:{_DOTTED}{{1,8}}(?:{_INTERNAL}|{_COMMON})|{_DOTTED}{{2,8}}(?:{_AMBIGUOUS}))"
    r"(?![\w/(-]|\.\w)"
)
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_IPV4 = (
    rf"(?<![\w.@-])(?<!==)(?<![Vv]ersion )(?!127\.|0\.)(?:{_OCTET}\.){{3}}{_OCTET}(?![\w-]|\.\d)"
    r"|\bip-\d{1,3}(?:-\d{1,3}){3}\b"
)
_IPV6 = r"(?i)(?<![\w:])(?:f[cde]|2[0-9a-f])[0-9a-f]{2}(?::[0-9a-f]{0,4}){2,7}(?![\w:])"
_QUOTE = r"""\\?["'`‘]?"""
_NAME = r"(?P<it>[A-Za-z][\w.\\-]{0,80}\w)"
_CLIENTS = r"psql|pg_\w{1,10}|mysql\w{0,6}|mariadb|mongo\w{0,8}|redis-cli|sqlcmd|clickhouse-client"
_ARGUMENTS = r"\b[^\n|;&]{0,200}? "
# A host of one word is known only by what stands beside it.
_BEFORE_A_HOST = (
    rf"(?:\b(?:{_CLIENTS}){_ARGUMENTS}-[hS] ?|--host(?:name)?[ =]|(?i:host(?:name)?)=|ENOTFOUND "
    r"|EAI_AGAIN |(?i:resolve|unknown) host(?:name)?:? |connect to host |dial tcp:? lookup "
    r"""|(?:server at|host name) (?=["'])|\[login\]@)"""
)
_NOT_A_WORD = r"(?=[A-Za-z.]{1,40}[\d-])"
_HOST_IN_A_SENTENCE = (
    rf"(?<![\w./-]){_NOT_A_WORD}{_NAME}"
    r"(?=`? (?:is unreachable|port \d)|:(?:22|443|1433|3306|5432|6379|8080|8443|9200|27017)\b)"
)
_AFTER_CONNECT = (
    r"(?:[Cc]onnect(?:ion|ing)? to|accepted by|credentials for|\bssh|\bon host) "
    rf"{_QUOTE}{_NOT_A_WORD}{_NAME}"
)

_BEFORE_A_LOGIN = (
    rf"(?:\b(?:{_CLIENTS}|login|curl){_ARGUMENTS}-[uU] ?|--(?:user(?:name)?|login)[ =]"
    r"|(?:\b|_|PG)(?i:user(?:name)?|login)=|(?i:(?:denied|failed) for user|logged in as) "
    r"|Permission to \S{1,200} denied to |\b(?i:user(?:name)?|role|login|account):? (?=\\?[\"']))"
)
_LOGIN_BEFORE_A_REFUSAL = (
    rf"\b(?i:user|role|account) {_NAME}(?= (?:is not (?:auth|allow|permit)|does not exist|may not))"
)
_LOGIN_AT_A_HOST = (
    rf"\b(?:ssh|scp|sftp|rsync|mosh){_ARGUMENTS}{_NAME}(?=@[\w\[])",
    rf"(?<![\w.-]){_NAME}(?=@(?:\[host\]|[\w.-]{{1,80}}: Permission| ?\d+\.\d+\.\d+\.\d)"
    r"| is not in the sudoers)",
)
_EVERYONES_LOGIN = r"(?i)root|admin|postgres|git|ubuntu|user|assistant|system|test|ci|true|false"

_PATH_END = r"""(?:[\\/]{1,2}[^\s\\/"'`<>|:;,()]{0,200}[^\s\\/"'`<>|:;,().])++"""
_KEPT_FILE = r"[\\/]+[\w.-]+\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|sh|json|toml|ya?ml|lock|sock)$"
_DATA_FOLDERS = "srv|mnt|media|Volumes|data|nfs|net|scratch|opt|root|work|workspaces?|var/www"
PATH_START = r"(?<![\w./~\]…*$}-])"
# A home's hidden folders belong to tools, and are the same on every machine.
_PRIVATE_FOLDER = (
    rf"(?:\[home\]|{PATH_START}~|\$HOME)(?![\\/]{{1,2}}(?:\.|go/|Library/|AppData))"
    rf"|{PATH_START}/(?:{_DATA_FOLDERS})|\b[D-Z]:|{PATH_START}\\\\[\w.-]{{2,80}}"
)


def _is_shared_host(match: re.Match[str]) -> bool:
    host = match.groupdict().get("it") or match[0]
    return compiled(f"(?i){_SHARED_HOST}|{_FILE_OR_CODE}").fullmatch(host) is not None


def _is_everyones_login(match: re.Match[str]) -> bool:
    return compiled(_EVERYONES_LOGIN).fullmatch(match["it"]) is not None


def mask_folders(text: str, start: str = _PRIVATE_FOLDER) -> str:
    """Replace each path that starts so with `[path]`, keeping the name of a source file."""

    def masked(match: re.Match[str]) -> str:
        kept = compiled(_KEPT_FILE).search(match[0][-100:])
        return "[path]" + (kept[0] if kept else "")

    return compiled(f"(?:{start}){_PATH_END}").sub(masked, text)


LOGINS = tuple(
    Mask("[login]", "", pattern, _is_everyones_login)
    for pattern in (f"{_BEFORE_A_LOGIN}{_QUOTE}{_NAME}", _LOGIN_BEFORE_A_REFUSAL, *_LOGIN_AT_A_HOST)
)
PLACES = (
    Mask("[host]", ".", _HOST, _is_shared_host),
    Mask("[host]", "", _IPV4),
    Mask("[host]", ":", _IPV6),
    *(
        Mask("[host]", "", pattern, _is_shared_host)
        for pattern in (f"{_BEFORE_A_HOST}{_QUOTE}{_NAME}", _HOST_IN_A_SENTENCE, _AFTER_CONNECT)
    ),
)
