"""Whether a repository's settings turn a lint rule off."""

import re
from contextlib import suppress
from functools import lru_cache

import yaml

from signalbox.repository.trees import Tree

_GOLANGCI = (".golangci.yml", ".golangci.yaml")
_STANDARD_LINTERS = ("errcheck", "govet", "ineffassign", "staticcheck", "unused")
_RUFF = ("ruff.toml", ".ruff.toml", "pyproject.toml")
_WITH_A_LEVEL_FOR_EACH_RULE = (
    *("biome.json", "biome.jsonc", ".oxlintrc.json", ".eslintrc.json", ".eslintrc.js"),
    *("eslint.config.js", "eslint.config.mjs", "eslint.config.ts"),
    *(".markdownlint.json", ".markdownlint.yaml", ".markdownlint.yml"),
)
FILES = (*_GOLANGCI, *_RUFF, *_WITH_A_LEVEL_FOR_EACH_RULE)
_parsed = lru_cache(maxsize=32)(yaml.safe_load)  # Every lint rule asks about the same files.


def is_turned_off(tree: Tree, rule: str) -> bool:
    """A setting for one folder counts too, so only a change since the last hit is evidence."""
    texts = {p: data.decode("utf-8-sig", "replace") for p in FILES if (data := tree.read(p))}
    name = re.escape(rule.rpartition("/")[2])
    is_off = re.compile(rf"""(?<![\w-]){name}["']?\s*:\s*\[?\s*(?:["']off["']|false\b|0\b)""")
    is_ignored = re.compile(
        rf"""(?m)^\s*(?:lint\.)?(?:extend-)?ignore *= *\[[^\]]*["']{name}["']"""
    )
    for path, text in texts.items():
        if path in _GOLANGCI:
            if _is_off_for_golangci(text, rule.partition(" ")[0]):
                return True
        elif (is_ignored if path in _RUFF else is_off).search(text):
            return True
    return False


def _is_off_for_golangci(text: str, linter: str) -> bool:
    with suppress(yaml.YAMLError, AttributeError, LookupError, TypeError):
        linters = _parsed(text)["linters"]
        has_all = linters.get("default") == "all" or linters.get("enable-all")
        has_standard = linters.get("default") != "none" and not linters.get("disable-all")
        enabled = [*(linters.get("enable") or ()), *(_STANDARD_LINTERS if has_standard else ())]
        is_enabled = has_all or linter in enabled
        return not is_enabled or linter in (linters.get("disable") or ())
    return False
