"""What a model answers about transcripts, and the checks on it."""

from collections import Counter
from collections.abc import Callable

from pydantic import BaseModel, Field

from signalbox.errors import InvalidInputError
from signalbox.home import Home
from signalbox.model.gist import shorten
from signalbox.privacy import Audience, Origin, terminal_text
from signalbox.proposals.wording.ways_around import way_around

KIND_NAME = "transcripts"

_LONGEST_SUMMARY = 200
_LONGEST_FIX = 400


class Shown(BaseModel):
    """What a question held."""

    are_messages: bool
    items: dict[str, str]
    """Each message's key or group's id, by the id that the model saw."""


class NamedProblem(BaseModel):
    ids: list[str]
    summary: str = Field(description="The problem, in one short sentence.")
    fix: str | None = Field(default=None, description="One instruction for agents, or null.")


class Problems(BaseModel):
    problems: list[NamedProblem]
    ordinary: list[str] = Field(default_factory=list)

    def checked(self, shown: Shown, sanitise: Callable[[str], str]) -> "Problems":
        """With stored ids in place of those shown, and text that is fit to keep."""
        cited = Counter(
            [*self.ordinary, *(i for problem in self.problems for i in set(problem.ids))]
        )
        if unknown := sorted(cited.keys() - shown.items.keys()):
            raise InvalidInputError(
                f"The answer cites {shorten(ascii(unknown[0]), 40)}, which it was not shown."
            )
        if not shown.are_messages and (twice := [i for i, times in cited.items() if times > 1]):
            raise InvalidInputError(f"The answer puts {twice[0]} in two places.")

        def line(text: str) -> str:
            return " ".join(sanitise(terminal_text(text)).split())

        problems = []
        for problem in filter(lambda problem: problem.ids, self.problems):
            if not (summary := shorten(line(problem.summary), _LONGEST_SUMMARY)):
                raise InvalidInputError("A problem in the answer has no summary.")
            fix = line(problem.fix or "")
            is_usable = fix and len(fix) <= _LONGEST_FIX and not way_around(fix)
            ids = [shown.items[i] for i in dict.fromkeys(problem.ids)]
            problems.append(NamedProblem(ids=ids, summary=summary, fix=fix if is_usable else None))
        return Problems(problems=problems, ordinary=[shown.items[i] for i in self.ordinary])


def shown_text(home: Home, origin: Origin, text: str | None, limit: int) -> str:
    """Return one line as a model may have it."""
    return shorten(home.text_for(Audience.MODEL, origin, " ".join((text or "").split())), limit)
