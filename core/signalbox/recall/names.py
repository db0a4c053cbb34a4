"""Names of workspaces and notebooks, and text that any database can hold."""

import re

from signalbox.errors import InvalidInputError

_LONGEST_NAME = 100
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def checked_name(name: str, kind: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise InvalidInputError(
            f"A {kind}'s name takes 1 to {_LONGEST_NAME} printable characters, "
            f"not {name[:_LONGEST_NAME]!r}."
        )
    return name
