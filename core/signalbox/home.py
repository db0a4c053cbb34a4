"""A home: a folder with its settings, its registry files and its store."""

import os
import platform
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from signalbox.errors import SignalboxError
from signalbox.model.base import stable_id
from signalbox.paths import (
    DESKS_FOLDER,
    FIRST_FOLDER,
    find_home,
    first_folder,
    make_state_folder,
    worktree_desks,
)
from signalbox.privacy import Audience, Origin, text_for
from signalbox.settings import Settings, load_settings
from signalbox.store import Store, runs, state
from signalbox.textfiles import write_atomically


@dataclass(frozen=True, eq=False)
class Home:
    path: Path
    settings: Settings
    store: Store

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None) -> Self:
        folder = Path(find_home(path))
        try:
            settings = load_settings(folder)
            state_folder = Path(make_state_folder(folder))
            if not (state_folder / FIRST_FOLDER).exists():
                write_atomically(state_folder / FIRST_FOLDER, os.fsencode(folder))
        except OSError as error:
            raise SignalboxError(f"{folder} cannot be used as a home: {error}") from None
        home = cls(folder, settings, Store(state_folder, settings.database_url))
        home._follow_skill_setting()
        return home

    @property
    def state_folder(self) -> Path:
        return self.store.folder

    @cached_property
    def clone(self) -> str:
        """Tells this home from others that share its database or its registry."""
        return stable_id(platform.node(), first_folder(str(self.path)))

    @property
    def registry_folder(self) -> Path:
        return self.resolve(self.settings.registry)

    @property
    def sources(self) -> list[Path]:
        """What every cycle takes in: the configured paths, and the desks if there are any."""
        desks = self.path / DESKS_FOLDER
        configured = map(self.resolve, self.settings.sources)
        return list(
            dict.fromkeys(
                [*configured, *filter(Path.is_dir, [desks]), *map(Path, worktree_desks(self.path))]
            )
        )

    def resolve(self, configured: str) -> Path:
        """A path from the settings, which is relative to the home."""
        return self.path / Path(configured).expanduser()

    def text_for(self, audience: Audience, origin: Origin, text: str) -> str:
        """Return the text as the audience may have it, which is empty if they may have none."""
        return text_for(audience, origin, text, self.settings.privacy.names)

    def sanitise(self, text: str) -> str:
        """Return an agent's or a reviewer's words as files, reports and models may have them."""
        return self.text_for(Audience.COMMITTED_FILE, Origin.AGENT, text)

    def close(self) -> None:
        self.store.close()

    def _follow_skill_setting(self) -> None:
        wanted = self.settings.skill_from
        with self.store.read() as db:
            applied = state.get(db, "skill_from") or "skill_used"
        if applied != wanted:
            with self.store.write() as db:
                runs.take_skills_from_agents(db, wanted == "agent_name")
                state.put(db, "skill_from", wanted)
