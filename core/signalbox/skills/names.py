"""A plugin's skill is one skill, whether it is called `plugin:skill` or `skill`."""

from collections import defaultdict
from collections.abc import Iterable

from signalbox.model.performance import short_name


class SkillNames:
    """A short name stands for a full one only while no other plugin has a skill so named."""

    def __init__(self, used: Iterable[str]) -> None:
        prefixed = {name: short for name in used if (short := short_name(name)) != name}
        by_short_name = defaultdict(set)
        # Beside `tools:workflows:review`, `workflows:review` is a short name and no plugin's.
        for name in prefixed.keys() - prefixed.values():
            by_short_name[prefixed[name]].add(name)
        self._full = {short: min(full) for short, full in by_short_name.items() if len(full) == 1}

    def full(self, name: str) -> str:
        name = name.strip().lower()
        return self._full.get(name, name)

    def forms(self, name: str) -> list[str]:
        """Each name that the skill's runs may be stored under, the full one first."""
        full = self.full(name)
        short = short_name(full)
        return [full, short] if self._full.get(short) == full else [full]
