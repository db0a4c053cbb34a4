"""A signal's id: a hash of what it says, once its secrets are masked."""

import hashlib

import orjson

from signalbox.signals.parse.aliases import Fields

# Changing what is hashed makes every stored signal new again.
_VERSION = b"signalbox-1\n"
_CANONICAL_JSON = orjson.OPT_SORT_KEYS | orjson.OPT_UTC_Z


def as_json(fields: Fields) -> bytes:
    return orjson.dumps(fields, option=_CANONICAL_JSON)


def signal_id_of(hashed: bytes) -> str:
    return hashlib.sha256(_VERSION + hashed).hexdigest()[:24]
