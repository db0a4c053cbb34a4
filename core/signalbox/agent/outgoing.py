"""What is owed to the team's server. Each request waits in a file until the server has taken it."""

import json
import os
import time
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path

from signalbox.privacy import Audience, Origin, text_for
from signalbox.textfiles import write_atomically

ROUTES = ("signals", "skill-runs", "observed-runs")
# The server files records by these, and by every field that ends in `_id`.
_IDENTIFYING = frozenset(
    "project workspace key fingerprint used kind rule way at first_at last_at timestamp".split()
)
_TIMEOUT_SECONDS = 5
# The server will never take these as they are. Any other failure is worth another try.
_HOPELESS = (400, 413, 422)


def queue(folder: Path, route: str, records: Sequence[object], names: tuple[str, ...]) -> None:
    """Keep records for the server, without people's details or the listed `names`."""
    origin = Origin.TOOL if route == "observed-runs" else Origin.AGENT

    def impersonal(value: object, field: str = "") -> object:
        if isinstance(value, dict):
            return {key: impersonal(item, key) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [impersonal(item, field) for item in value]
        if not isinstance(value, str) or field in _IDENTIFYING or field.endswith("_id"):
            return value
        return text_for(Audience.TEAM_SERVER, origin, value, names)

    name = f"{time.time_ns()}-{os.urandom(4).hex()}.{route}"
    write_atomically(folder / name, json.dumps(impersonal(list(records))))


def waiting(folder: Path) -> list[Path]:
    return sorted(path for route in ROUTES for path in folder.glob(f"*.{route}"))


def send(folder: Path, url: str, token: str | None) -> list[str]:
    """Send all that waits, oldest first, and give warnings. The server ignores repeats."""
    warnings: list[str] = []
    for path in waiting(folder):
        try:
            status = _post(f"{url.rstrip('/')}/v1/{path.suffix[1:]}", path.read_bytes(), token)
        except FileNotFoundError:
            continue  # Another process sent it.
        except (OSError, ValueError) as error:
            return [*warnings, _kept(f"cannot be reached ({error})")]
        if status in _HOPELESS:
            refused = path.replace(path.with_name(f"{path.name}.refused"))
            warnings.append(f"The team's server refused {refused} with status {status}.")
        elif status < HTTPStatus.MULTIPLE_CHOICES:
            path.unlink(missing_ok=True)
        elif status == HTTPStatus.NOT_FOUND and path.suffix == ".observed-runs":
            # Its release has no such route, which must not keep escalations from it.
            warnings = list(dict.fromkeys([*warnings, _kept("is too old to take findings")]))
        else:
            return [*warnings, _kept(f"answered with status {status}")]
    return warnings


def _post(url: str, body: bytes, token: str | None) -> int:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    if not url.startswith(("http://", "https://")):
        raise ValueError("`[remote] url` must start with http:// or https://")
    request = Request(url, body, {"Content-Type": "application/json"})
    if token:
        request.add_unredirected_header("Authorization", f"Bearer {token}")
    try:
        with urlopen(request, timeout=_TIMEOUT_SECONDS) as reply:
            # A redirect turns the POST into a GET, whose success would mean nothing.
            return int(reply.status) if reply.url == url else HTTPStatus.FOUND
    except HTTPError as error:
        return error.code
    except HTTPException as error:
        raise OSError(repr(error)) from None


def _kept(why: str) -> str:
    return f"The team's server {why}. What it is owed is kept, and sent with the next signal."
