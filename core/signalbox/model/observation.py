"""What transcripts show of a problem: each time an agent hit it, and the sum of those times."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import Annotated, NamedTuple, Self

from pydantic import Field

from signalbox.model.base import Value, stable_id
from signalbox.model.dimension import ENVIRONMENT_BLOCKERS, TSG_GAP
from signalbox.model.group import text_id
from signalbox.model.time import Time
from signalbox.privacy.origins import Origin


class CauseKind(StrEnum):
    BLOCKED = "blocked"
    NO_SUCH_PROGRAM = "no-such-program"
    NO_SUCH_TOOL = "no-such-tool"
    NO_SUCH_PATH = "no-such-path"
    NO_SUCH_SCRIPT = "no-such-script"
    NO_SUCH_NAME = "no-such-name"
    WRONG_USAGE = "wrong-usage"
    WRONG_ROUTE = "wrong-route"
    WRONG_COMMAND = "wrong-command"
    STALE_BUILD = "stale-build"
    TRAP = "trap"
    LINT_RULE = "lint-rule"
    FORMAT = "format"
    HOOK = "hook"
    """A check that rejects a commit or a push."""
    GUARD = "guard"
    """A hook or a permission rule that denies a call, as it is meant to."""
    HOOK_CRASH = "hook-crash"
    OTHER = "other"
    CORRECTION = "correction"
    BROKEN_CODE = "broken-code"
    """A test or a build failed, in code that the session had not touched."""
    ORDINARY = "ordinary"

    @property
    def is_absence(self) -> bool:
        """Whether the agent named something that is not there."""
        return self.startswith("no-such-")

    @property
    def dimension(self) -> str:
        blockers = (CauseKind.BLOCKED, CauseKind.NO_SUCH_PROGRAM, CauseKind.NO_SUCH_TOOL)
        return ENVIRONMENT_BLOCKERS if self in blockers else TSG_GAP


class Way(StrEnum):
    """How what worked stands to what failed."""

    INSTEAD = "instead"
    FIRST = "first"
    """It had to be run before."""
    GUESSED = "guessed"
    """It seems to stand in. That takes a second run to believe."""


# Such ids are indexed, and PostgreSQL takes neither a long one nor a NUL.
_Id = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]


class Cost(Value):
    """What was spent from a failure until the agent had recovered."""

    calls: int = 0
    tokens: int = 0
    seconds: float = 0

    @classmethod
    def total(cls, costs: Iterable["Cost"]) -> "Cost":
        each = list(costs)
        return cls(
            calls=sum(cost.calls for cost in each),
            tokens=sum(cost.tokens for cost in each),
            seconds=round(sum(cost.seconds for cost in each), 1),
        )


class Tokens(NamedTuple):
    input: int = 0
    """Without those that were written to the cache or read from it."""
    output: int = 0
    cache_creation: int = 0
    cache_read: int = 0

    @property
    def cost(self) -> int:
        """All of them, with cache reads at a tenth, which is about what they are charged."""
        return self.input + self.output + self.cache_creation + self.cache_read // 10

    @classmethod
    def total(cls, counts: Iterable["Tokens"]) -> "Tokens":
        return cls(*map(sum, zip(*counts, strict=True)))


class Reading(Value):
    """One way to name a failure."""

    note: str
    """Its wording. A message has none until it is grouped with others."""
    fingerprint: str = ""
    """The same whenever this cause is met, however it is worded."""
    name: str = ""
    form: str = ""
    family: str = ""
    """The wording under which it joins others like it, if it does not recur by itself."""
    output: str = ""


class Observation(Reading):
    """A call that went wrong, or something that a person said. Its text is masked and short."""

    key: _Id
    """Of the call or message, and the same in a resumed transcript."""
    source_id: str
    at: Time
    kind: CauseKind
    rule: str = ""
    detail: str = ""
    alternatives: tuple[Reading, ...] = ()
    """Its other readings. Whichever most transcripts share is taken."""
    mined_by: str = ""
    """A digest of the rules that read it."""
    is_copy: bool = False
    """Whether a fork copied it from the session that it left."""
    skill: str | None = None
    call: str | None = None
    folder: str = ""
    """Where the call ran, from the repository's top."""
    machine: str = ""
    """A hash that tells one person's machine from another's."""
    before: str = ""
    """What the agent had just said or done, for a person's message."""
    weight: float = 0
    """How much more a person's sentence is like a standing wish than like any other remark."""
    worked: str | None = None
    way: Way | None = None
    bypass: str | None = None
    cost: Cost = Cost()
    trace_id: str | None = None

    @property
    def text_id(self) -> str:
        """Its identity in the store. Without a fingerprint, that is its wording."""
        return self.fingerprint or (text_id(self.kind.dimension, self.note) if self.note else "")

    @property
    def readings(self) -> tuple[Reading, ...]:
        own = {name: getattr(self, name) for name in Reading.model_fields}
        return Reading(**own | {"fingerprint": self.text_id}), *self.alternatives

    def read_as(self, chosen: Reading) -> Self:
        others = tuple(each for each in self.readings if each.fingerprint != chosen.fingerprint)
        return self.but(**dict(chosen), alternatives=others)


class ObservedRun(Value):
    """One transcript, clean or not, or one conversation of a service."""

    run_id: _Id
    part_id: _Id = ""
    """Tells apart the files of one run that are read one by one."""
    workspace: _Id
    agent: _Id
    session_id: _Id = ""
    first_at: Time
    last_at: Time
    calls: int
    failed: int
    stepped_in: int = 0
    """The calls that a person refused, and the times that they interrupted."""
    title: str = ""
    """The first request, shortened. It never goes to a team's server."""
    tokens: Tokens = Tokens()
    skills: tuple[str, ...] = ()
    used: tuple[str, ...] = ()
    """A `mark_of` each command form and path, which tells what it had the chance to hit."""
    observations: tuple[Observation, ...] = ()


class StoredObservation(NamedTuple):
    workspace: str
    run_id: str
    agent: str
    seen: Observation


class Remedy(Value):
    """What a group's observations add up to."""

    name: str | None = None
    name_is_wrong: bool = False
    worked: str | None = None
    instruction: str | None = None
    tip: str | None = None
    kind: CauseKind | None = None
    rule: str = ""
    names: tuple[str, ...] = ()
    """All that it has been about, the commonest first."""
    forms: tuple[str, ...] = ()
    """The commands that met it, without their arguments."""
    folders: tuple[str, ...] = ()
    """The folders or packages in which it was met. The repository's top is the empty one."""
    is_personal: bool = False
    """Whether it rests on one person's shell, programs or plugins, and nobody else has met it."""
    is_of_one_person: bool = False
    """Whether it was always met in the same person's home folder."""
    way: Way | None = None
    chances: tuple[str, ...] = ()
    """A run that used one of these marks could have hit it. Without any, every run could."""

    @property
    def folder(self) -> str:
        """The one folder below the repository's top in which it was always met, if there is one."""
        return self.folders[0] if len(self.folders) == 1 else ""


def is_outside(path: str) -> bool:
    """Whether a finding's path lies outside its repository."""
    return path.startswith(("/", "~", "$", "..")) or path[1:2] == ":"


def mark_of(form_or_path: str) -> str:
    return stable_id(form_or_path, length=8)


class EvidenceItem(Value):
    """One time that a run hit a problem. A signal's note has only the first five fields."""

    run_id: str
    timestamp: Time
    text: str
    source_id: str
    """A call's id, a message's uuid or a signal's id."""
    agent: str | None = None
    skill: str | None = None
    call: str | None = None
    output: str | None = None
    """The lines of the call's output that matter, or what the person said."""
    worked: str | None = None
    """The later call that did the same job."""
    bypass: str | None = None
    """A later call that got around the check instead. It is never advice."""
    cost: Cost | None = None
    is_a_request: bool = False
    """Whether `output` is what a person said."""
    trace_id: str | None = None

    def rewritten(self, rewrite: Callable[[Origin, str], str]) -> Self:
        """Return it with each text replaced by what `rewrite` makes of it, given its origin."""
        if self.call is None and self.output is None:
            return self.but(text=rewrite(Origin.AGENT, self.text))
        said = Origin.PERSON if self.is_a_request else Origin.TOOL
        origins = {"text": Origin.TOOL, "output": said}
        origins |= dict.fromkeys(("call", "worked", "bypass"), Origin.TOOL)
        texts = {name: text for name in origins if (text := getattr(self, name))}
        return self.but(**{name: rewrite(origins[name], text) for name, text in texts.items()})


class ObservedProblem(Value):
    """All of a group's observed evidence, added up. Its text is masked, and not yet sanitised."""

    runs: int
    hits: int
    """The calls that failed, or the messages in which people said it."""
    cost: Cost
    last_seen: Time
    agents: tuple[str, ...]
    skill: str | None
    """The skill that was running, if it was the same one every time."""
    examples: tuple[EvidenceItem, ...]
    """A few from different runs, the most telling first."""
    name: str | None
    """The path, flag, script or rule that it is about, as an instruction file might name it."""
    name_is_wrong: bool
    """Whether `name` does not exist, so that a line which recommends it is mistaken."""
    worked: str | None
    """What worked in the most runs: a command or a path, exactly as it ran."""
    remedy: str | None
    """One instruction in Markdown, with commands in code spans. None if none is known."""
    bypasses: tuple[str, ...]
    tip: str | None = None
    """What generally helps, whatever the repository."""
    skills: tuple[str, ...] = ()
    """Those whose runs hit it."""
    facts: Remedy = Remedy()
    """What to check against the repository. Its text is not for showing."""


class Exposure(NamedTuple):
    """Of the runs in some time that had the chance to hit a problem, how many did."""

    hit: int
    runs: int
