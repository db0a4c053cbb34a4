"""Who makes a change, and what they may do."""

import getpass
from dataclasses import dataclass
from enum import StrEnum

from signalbox.errors import NotAllowedError


class Role(StrEnum):
    """Each role may do all that the ones before it may."""

    VIEWER = "viewer"
    OPERATOR = "operator"
    REVIEWER = "reviewer"
    ADMIN = "admin"


@dataclass(frozen=True)
class Actor:
    name: str
    role: Role = Role.ADMIN

    def may(self, role: Role) -> bool:
        ranks = list(Role)
        return ranks.index(self.role) >= ranks.index(role)

    def require(self, role: Role, to: str) -> None:
        if not self.may(role):
            raise NotAllowedError(
                f"It takes the {role} role to {to}, and {self.name} has the {self.role} role."
            )


SIGNALBOX = Actor("signalbox")
JUDGE = Actor("judge")


def local_user() -> Actor:
    """Whoever runs the process. They can already write to the home, so they may do anything."""
    try:
        return Actor(getpass.getuser())
    except (KeyError, OSError):
        return Actor("local user")
