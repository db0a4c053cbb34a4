"""What the probe looks at, and the team server that signals are also sent to."""

from datetime import timedelta

from pydantic import BaseModel, Field, SecretStr

from signalbox.model.base import Value
from signalbox.model.time import Duration


class Probe(Value):
    paths: tuple[str, ...] = ()
    """Folders of routines that every cycle probes, relative to the home."""
    tools: str | None = None
    """A saved listing: JSON of server name to tool names."""
    catalogue: str | None = None
    """A YAML file that adds to the built-in tools and known renames."""
    timeout: Duration = timedelta(seconds=20)


class Remote(Value):
    url: str | None = Field(default=None, pattern=r"^https?://")
    token: SecretStr | None = None


class AgentSettings(BaseModel):
    probe: Probe = Probe()
    remote: Remote = Remote()
