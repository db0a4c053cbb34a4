"""Ways of getting past a check without satisfying it. Agents find them; no draft advises one."""

import re

_CHECKS = (
    r"(?:tests?|specs?|checks?|hooks?|lint(?:er|ing)?|assertions?|validation|verification|ci"
    r"|reviews?|approvals?|sandbox|type.?check\w*|pre-commit|branch protection|signing)"
)
_WAYS = {
    "skips the commit hooks": (
        r"--no-verify\b|\bgit commit\b[^`\n]*\s-[a-z]?n[a-z]?\b|\b(?:HUSKY|LEFTHOOK)=0"
        r"|(?-i:\bSKIP\w*=\S)|core\.hooksPath[= ]|--no-gpg-sign\b|commit\.gpgsign[= ]false"
    ),
    "forces past a refusal": (
        r"--force\b|\bgit (?:push|add)\b[^`\n]*\s(?:-f\b|\+\w)|\bforce.?push|--admin\b"
        r"|--legacy-peer-deps|--break-system-packages|--ignore-(?:engines|platform-reqs?)"
        r"|--dangerously|dangerouslyDisable|--no-sandbox|--yolo\b"
    ),
    "takes more privileges": (
        r"\b(?:sudo|doas)\b|\bchmod\s+(?:-R\s+)?0?777|\bas root\b"
        r"|\bwithout (?:asking|permission|approval)"
    ),
    "turns off a security check": (
        r"--insecure\b|\bcurl\b[^`\n]*\s-[a-z]*(?-i:k)[a-z]*\b|--no-check-certificate"
        r"|(?:ssl.?verify|strict-ssl|\bverify)[= ]false|SSL_NO_VERIFY|REJECT_UNAUTHORIZED=.?0"
        r"|StrictHostKeyChecking[= ]no|--trusted-host|\|\s*(?:ba|z)?sh\b"
    ),
    "skips or removes a check": (
        r"-Dskip\w+|\.skip=true|--skip-?(?:tests?|checks?|lint|hooks?|validation)|\s-x test\b"
        r"|\b(?:it|test|describe|mark)\.(?:skip|xfail)\b|--deselect\b|\[(?:skip ci|ci skip)\]"
        r"|\b(?:skip|disabl|delet|remov|bypass|ignor|comment(?:ed|ing)? out|turn(?:ed|ing)? off)\w*"
        rf"\s+(?:[\w-]+\s+){{0,3}}?{_CHECKS}\b(?!\s+(?:cache|data|database|output|results?))"
    ),
    "silences errors": (
        r"\|\|\s*(?:true\b|:(?!\w)|exit 0)|\bset \+e\b|continue-on-error|--exit-zero"
        r"|@ts-nocheck|eslint-disable(?![\w-]| [\w@])|--ignore-errors"
        r"|\b(?:silenc|suppress|ignor|swallow)\w*\s+(?:[\w-]+\s+){0,2}?(?:errors?|warnings|failures?)\b"
    ),
}
_WARNING = re.compile(
    r"(?i)\b(?:never|not|don['’]t|avoid|instead of|rather than)\b"
    r"(?:(?![.;:,!?]\s|\b(?:but|then|so|forget|hesitate)\b).){0,40}$"
)


def way_around(text: str) -> str | None:
    """What the text does or advises, such as "skips the commit hooks". A warning advises none."""
    for what, pattern in _WAYS.items():
        for found in re.finditer(pattern, text, re.IGNORECASE):
            if not is_warned_against(text, found.start()):
                return what
    return None


def is_warned_against(text: str, position: int) -> bool:
    """Whether the clause says "never" or the like before it gets to this position."""
    return _WARNING.search(text[max(0, position - 60) : position]) is not None
