"""The YAML of registry files, which clones with older and newer releases share through git."""

import re
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from signalbox.errors import InvalidInputError

FORMAT = 1
_CONFLICT_MARK = re.compile(r"^(<{7}|>{7})( |$)", re.MULTILINE)
_CONFLICT = re.compile(
    r"^<{7}(?: [^\n]*)?\n(?P<ours>.*?)(?:^\|{7}(?: [^\n]*)?\n.*?)?"
    r"^={7}\n(?P<theirs>.*?)^>{7}(?: [^\n]*)?(?:\n|\Z)",
    re.MULTILINE | re.DOTALL,
)

M = TypeVar("M", bound=BaseModel)


def write(fields: dict[str, Any]) -> str:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    # One value a line, however long, keeps diffs small.
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": 1_000_000}
    text: str = yaml.dump({"format": FORMAT, **fields}, Dumper=dumper, **options)
    return text


def read(model: type[M], text: str) -> M:
    return validated(model, read_fields(text))


def read_fields(text: str) -> dict[str, Any]:
    if _CONFLICT_MARK.search(text):
        raise InvalidInputError("it holds merge-conflict marks")
    try:
        fields = yaml.load(text, Loader=_Loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InvalidInputError(f"it is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(fields, dict):
        raise InvalidInputError("it does not hold a mapping of fields")
    if (found := str(fields.pop("format", FORMAT))) != str(FORMAT):
        raise InvalidInputError(f"it has format {found}, and this Signalbox reads format {FORMAT}")
    return fields


def validated(model: type[M], fields: dict[str, Any]) -> M:
    """Fields that the model does not have are a newer release's, and are passed over."""
    try:
        return model.model_validate(fields, extra="ignore")
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidInputError(f"`{'.'.join(map(str, first['loc']))}`: {first['msg']}") from None


def sides(text: str) -> list[str]:
    """The two texts that git could not merge, or the text itself if it has no conflict."""
    if not _CONFLICT.search(text):
        return [text]
    return [_CONFLICT.sub(rf"\g<{side}>", text) for side in ("ours", "theirs")]


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """YAML would let the later of two `status` lines win, silently."""
        keys = [str(key.value) for key, _ in node.value]
        if repeated := next((key for key in keys if keys.count(key) > 1), None):
            raise ValueError(f"`{repeated}` is given twice")
        return super().construct_mapping(node, deep)
