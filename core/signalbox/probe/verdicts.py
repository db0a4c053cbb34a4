"""Whether a name is a tool that exists, one that is gone, or one that cannot be checked."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from signalbox.model.probe import Verdict
from signalbox.probe.catalogue import Catalogue
from signalbox.probe.suggestions import likely_new_name

Listings = Mapping[str, Collection[str]]
"""Tool names by server."""


class Doubt(NamedTuple):
    verdict: Verdict
    reason: str
    suggestion: str | None = None


class ServerTool(NamedTuple):
    server: str
    tool: str


@dataclass(frozen=True)
class Knowledge:
    catalogue: Catalogue
    listings: Listings = field(default_factory=dict)
    earlier_listings: Listings = field(default_factory=dict)
    """Each server's last listing before this probe. Alone, one never makes a name stale."""
    stale_before: Mapping[str, str | None] = field(default_factory=dict)
    """Names found stale before, each with the name suggested then."""
    unreachable: Mapping[str, str] = field(default_factory=dict)
    """Why a configured server gave no listing."""


def check(name: str, known: Knowledge, *, for_copilot: bool) -> Doubt | None:
    """None when the tool exists."""
    catalogue = known.catalogue
    if served := split(name):
        # VS Code names its own tools as set/tool, such as search/codebase.
        is_built_in = for_copilot and served.server in catalogue.copilot
        return None if is_built_in else _check_served(name, served, known)
    if for_copilot:
        if name.lower() in map(str.lower, catalogue.copilot):
            return None
    elif name in catalogue.claude:
        return None
    elif name in catalogue.gone:
        return Doubt(Verdict.STALE, "It is no longer a built-in tool", catalogue.gone[name])
    elif name in known.stale_before:
        return Doubt(Verdict.STALE, "It was found to be gone before", known.stale_before[name])
    return Doubt(Verdict.UNVERIFIED, "It is not a built-in tool that Signalbox knows")


def split(name: str) -> ServerTool | None:
    """`mcp__server`, `mcp__server__tool` or Copilot's `server/tool`."""
    if name.startswith("mcp__"):
        server, _, tool = name.removeprefix("mcp__").partition("__")
    else:
        server, _, tool = name.rpartition("/")
    return ServerTool(spelt(server), tool or "*") if server else None


def spelt(name: str) -> str:
    """A server's or tool's name as it stands inside an `mcp__` name."""
    return re.sub(r"[^\w*-]", "_", name)


def _check_served(name: str, served: ServerTool, known: Knowledge) -> Doubt | None:
    def whole(tool: str | None) -> str | None:
        return tool and name.removesuffix(served.tool) + tool

    if served.server == "*":
        return None
    listing = _of_server(known.listings, served.server)
    earlier = _of_server(known.earlier_listings, served.server)
    recalled = {split(old): new for old, new in known.stale_before.items()}
    remembered = (before := split(recalled.get(served) or "")) and before.tool
    renamed = known.catalogue.new_name(served.server, served.tool) or remembered
    if listing is not None:
        if _holds(listing, served.tool):
            return None
        new = renamed if renamed in listing else likely_new_name(served.tool, listing, earlier)
        return Doubt(Verdict.STALE, f"The server {served.server} does not list it", whole(new))
    if (renamed or served in recalled) and not _holds(earlier or (), served.tool):
        return Doubt(Verdict.STALE, "It is known to be gone", whole(renamed))
    why = known.unreachable.get(served.server, "has no saved listing and is not in .mcp.json")
    return Doubt(Verdict.UNVERIFIED, f"The server {served.server} {why}")


def _of_server(listings: Listings, server: str) -> Collection[str] | None:
    if server in listings or not server.startswith("plugin_"):
        return listings.get(server)
    endings = [name for name in listings if server.endswith(f"_{name}")]
    return listings[max(endings, key=len)] if endings else None


def _holds(listing: Collection[str], tool: str) -> bool:
    return tool == "*" or any(fnmatchcase(spelt(listed), spelt(tool)) for listed in listing)
