"""The YAML at the top of a SKILL.md."""

import re
from typing import Any

import yaml

from signalbox.errors import InvalidInputError

LONGEST_NAME = 64
_LONGEST_DESCRIPTION = 1024
_BLOCK = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_OWNER_LINE = re.compile(r"""^[ \t]*owner:[ \t]*["'\[]*(@?[\w./@-]+)""", re.MULTILINE)


def fields_of(text: str) -> dict[str, Any]:
    """The fields, with every value as text. There are none if the front matter is unreadable."""
    block = _block_of(text)
    try:
        fields = yaml.load(block[1], yaml.BaseLoader) if block else None
    except yaml.YAMLError:
        return {}
    return fields if isinstance(fields, dict) else {}


def declared_owners(text: str) -> list[object]:
    if fields := fields_of(text):
        metadata = fields.get("metadata")
        return [fields.get("owner"), metadata.get("owner") if isinstance(metadata, dict) else None]
    # `owner: @kit` and a description with a colon are common, and neither is valid YAML.
    block = _block_of(text)
    return _OWNER_LINE.findall(block[1]) if block else []


def written(name: str, description: str) -> str:
    fields = {"name": name, "description": description[:_LONGEST_DESCRIPTION]}
    block = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=10_000)
    return f"---\n{block}---\n"


def with_name(text: str, name: str) -> str:
    line = yaml.safe_dump({"name": name}).strip()
    return re.sub(r"(?m)^name:.*$", line, text, count=1)


def require_valid_skill(text: str, folder: str) -> None:
    fields = fields_of(text) if text.startswith("---") else {}
    if fields.get("name") != folder:
        raise InvalidInputError(
            f"A SKILL.md starts with YAML front matter whose `name` is its folder's: {folder}."
        )
    description = fields.get("description")
    if not isinstance(description, str) or not 0 < len(description.strip()) <= _LONGEST_DESCRIPTION:
        raise InvalidInputError(
            f"A SKILL.md needs a `description` of 1 to {_LONGEST_DESCRIPTION:,} characters."
        )


def _block_of(text: str) -> re.Match[str] | None:
    return _BLOCK.match(re.sub(r"\r\n?", "\n", text))
