"""What the masking rules share.

No pattern may rescan an unbounded stretch from many starts, so hostile text costs linear time.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

SECRET = "[secret]"
Span = tuple[int, int]


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """On first use: most text needs none of the patterns, and the hook must start quickly."""
    return re.compile(pattern)


class Mask(NamedTuple):
    """Replaces each match with a mark, or only the match's group `it` if the pattern has one."""

    mark: str
    needed: str
    """Text without which the pattern cannot match."""
    pattern: str
    is_public: Callable[[re.Match[str]], bool] | None = None

    def apply(self, text: str) -> str:
        return compiled(self.pattern).sub(self._masked, text) if self.needed in text else text

    def _masked(self, match: re.Match[str]) -> str:
        if self.is_public and self.is_public(match):
            return match[0]
        start, end = match.span("it" if "it" in match.re.groupindex else 0)
        return match.string[match.start() : start] + self.mark + match.string[end : match.end()]
