"""The data file of built-in tools and known renames."""

from fnmatch import fnmatchcase
from pathlib import Path

import yaml

from signalbox.errors import InvalidInputError
from signalbox.model.base import Value
from signalbox.textfiles import decode_text

_SHIPPED = Path(__file__).with_name("catalogue.yaml")


class Catalogue(Value):
    claude: tuple[str, ...] = ()
    copilot: tuple[str, ...] = ()
    gone: dict[str, str | None] = {}  # noqa: RUF012 (pydantic copies defaults)
    renamed: dict[str, dict[str, str]] = {}  # noqa: RUF012

    def new_name(self, server: str, tool: str) -> str | None:
        # A plugin's server is called plugin_<plugin>_<server>.
        renames = self.renamed.get(server) or self.renamed.get(server.rpartition("_")[2], {})
        return next((new for old, new in renames.items() if fnmatchcase(tool, old)), None)


def load_catalogue(own: Path | None = None) -> Catalogue:
    shipped = _read(_SHIPPED)
    if own is None:
        return shipped
    added = _read(own)
    servers = shipped.renamed.keys() | added.renamed.keys()
    return Catalogue(
        claude=(*(name for name in shipped.claude if name not in added.gone), *added.claude),
        copilot=shipped.copilot + added.copilot,
        gone=shipped.gone | added.gone,
        renamed={s: shipped.renamed.get(s, {}) | added.renamed.get(s, {}) for s in servers},
    )


def _read(path: Path) -> Catalogue:
    try:
        return Catalogue.model_validate(yaml.safe_load(decode_text(path.read_bytes())) or {})
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise InvalidInputError(f"The tool catalogue {path} cannot be read: {error}") from None
