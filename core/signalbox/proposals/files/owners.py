"""Who owns a file, by its front matter or by CODEOWNERS."""

import re

from pathspec import GitIgnoreSpec

from signalbox.proposals.files.front_matter import declared_owners
from signalbox.repository.trees import Tree
from signalbox.textfiles import decode_text

# GitHub uses the first that exists.
_CODEOWNERS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")


def owner_of(tree: Tree, path: str) -> str | None:
    if owner := first_handle(*declared_owners(decode_text(tree.read(path) or b""))):
        return owner
    rules = next((data for data in map(tree.read, _CODEOWNERS) if data is not None), b"")
    return code_owner(decode_text(rules), path)


def first_handle(*candidates: object) -> str | None:
    """The first that names someone, without its @. An email is private, and cannot be assigned."""
    for candidate in candidates:
        for item in candidate if isinstance(candidate, list) else [candidate]:
            name = " ".join(item.split()).removeprefix("@") if isinstance(item, str) else ""
            if name and "@" not in name:
                return name
    return None


def code_owner(rules: str, path: str) -> str | None:
    """The first owner on the last line that matches. A line without owners leaves it unowned."""
    for line in reversed(rules.splitlines()):
        pattern, *owners = re.split(r"(?<!\\)\s+", re.sub(r"(^|\s)#.*", "", line).strip())
        if pattern and _matches(pattern, path):
            return first_handle([owner for owner in owners if owner.startswith("@")])
    return None


def _matches(pattern: str, path: str) -> bool:
    # Unlike in .gitignore, `docs/*` does not reach into the folders of `docs`.
    is_shallow = pattern.endswith("/*") and "**" not in pattern
    if is_shallow and pattern.lstrip("/").count("/") != path.count("/"):
        return False
    try:
        return GitIgnoreSpec.from_lines([pattern]).match_file(path)
    except ValueError:
        return False  # GitHub also passes over a line that it cannot read.
