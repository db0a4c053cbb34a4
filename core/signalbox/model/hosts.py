"""Telling this machine's addresses and pages from everyone else's."""

from ipaddress import ip_address
from urllib.parse import urlsplit

_DEFAULT_PORTS = {"http": 80, "https": 443}


def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def origin_of(url: str) -> str | None:
    """The scheme, host and port as a browser writes them. None if it is no web address."""
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname or "@" in parts.netloc:
        return None
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    suffix = "" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}"
    return f"{parts.scheme}://{host}{suffix}"


def is_local_url(url: str) -> bool:
    origin = origin_of(url)
    return origin is not None and is_loopback(urlsplit(origin).hostname or "")


def is_own_host(host: str, public_url: str | None) -> bool:
    """Whether a Host header names this server. A hostile page can point its own name here."""
    if is_local_url(f"http://{host}"):
        return True
    return public_url is not None and public_url in _origins(host)


def is_own_origin(origin: str | None, host: str, public_url: str | None) -> bool:
    """Whether a request comes from this server's own pages, or from no web page at all."""
    if origin is None:
        return True
    sender = origin_of(origin)
    return sender is not None and sender in (public_url, *_origins(host))


def _origins(host: str) -> list[str | None]:
    return [origin_of(f"{scheme}://{host}") for scheme in _DEFAULT_PORTS]
