"""Decides whether a finding is worth a reviewer's time, and a line that every run must read."""

import re
from datetime import datetime

from signalbox.home import Home
from signalbox.model import time
from signalbox.model.entry import Entry
from signalbox.model.group import Tier
from signalbox.model.observation import CauseKind, is_outside
from signalbox.proposals.drafting.look import Look
from signalbox.proposals.drafting.stale_names import correction_for
from signalbox.proposals.files.file_check import INSTALLS
from signalbox.proposals.states import awaits_a_fix
from signalbox.store import entries, groups, observations, observed_runs

_AGENTS_OWN_TOOL = re.compile(r"(?:[A-Z][a-z]+)+")
_SAYS_NOTHING_OF_THE_REPOSITORY = (CauseKind.OTHER, CauseKind.TRAP, CauseKind.WRONG_USAGE)
_ABOUT_WHAT_IT_NAMES = (CauseKind.NO_SUCH_PATH, CauseKind.CORRECTION)
# Their errors say what is wrong, so each costs a call or two, while a line costs every run.
_SLIPS = (
    *(CauseKind.LINT_RULE, CauseKind.FORMAT, CauseKind.TRAP, CauseKind.WRONG_COMMAND),
    *(CauseKind.NO_SUCH_PATH, CauseKind.NO_SUCH_SCRIPT, CauseKind.WRONG_USAGE, CauseKind.GUARD),
)
_RARE_SHARE, _NEVER_RARE = 0.04, 10
_LINT_RULES_AT_A_TIME = 3


def why_none_is_needed(home: Home, entry: Entry, look: Look) -> str | None:
    """Return why nobody should be asked to review a draft, unless they ask for one."""
    if entry.has_stopped:
        return f"The problem has stopped: {entry.stopped}"
    if look.is_personal:
        return "It rests on one person's machine, and not on the repository"
    if _is_a_path_elsewhere(look):
        return "The file lies outside the repository, so no shared file can give its path"
    if correction_for(look, home.sanitise):
        return None  # It adds no line, and the repository shows that it is true today.
    if reason := _why_not_worth_a_line(home, entry, look) or _why_nothing_to_add(home, entry, look):
        return reason
    if look.is_outdated and not _has_a_reader(home, entry):
        return "Its few runs are too old to say what is true of the repository today"
    return None


def _is_a_path_elsewhere(look: Look) -> bool:
    """Whether agents found the file outside the repository, and no instruction misled them."""
    remedy = look.remedy
    was_found_outside = remedy.kind is CauseKind.NO_SUCH_PATH and is_outside(remedy.worked or "")
    return was_found_outside and not look.instruction and not any(map(look.mentions, remedy.names))


def _why_not_worth_a_line(home: Home, entry: Entry, look: Look) -> str | None:
    if look.remedy.kind in _SLIPS and not look.was_bypassed and _is_rare(home, entry):
        return "It is a cheap slip, and too rare for a line that every run would have to read"
    if look.remedy.kind is not CauseKind.LINT_RULE:
        return None
    if look.said_in_other_words and not look.said:
        return "The instructions already ask for this, and the linter enforces it"
    if _commoner_lint_rules(home, entry) >= _LINT_RULES_AT_A_TIME:
        return "The lint rules that reject more work come first"
    return None


def _why_nothing_to_add(home: Home, entry: Entry, look: Look) -> str | None:
    advice, forms = look.instruction, look.remedy.forms
    gone = look.gone_from(advice.sentence) if advice else []
    is_of_own_tool = bool(forms) and all(map(_AGENTS_OWN_TOOL.fullmatch, forms))
    if gone and (is_of_own_tool or look.remedy.kind in _ABOUT_WHAT_IT_NAMES):
        return f"Its remedy no longer holds: {gone[0].sentence}"
    if is_of_own_tool and not advice and look.remedy.kind in _SAYS_NOTHING_OF_THE_REPOSITORY:
        return "It is about the agent's own tools, whose errors say what to do"
    if look.said and advice and INSTALLS.match(advice.sentence):
        return "The instructions already say how to install"
    if look.said and (commits := look.commits_that_wrote_it(entry.evidence.first_seen)):
        enough = home.settings.thresholds.of(entry.dimension) or 1
        if runs_since(home, entry, commits[-1].at) < enough:
            return "The instructions say this now"
    return None


def runs_since(home: Home, entry: Entry, moment: datetime) -> int:
    with home.store.read() as db:
        return observations.exposure(db, entry.group_id or "", moment, time.now()).hit


def _is_rare(home: Home, entry: Entry) -> bool:
    # A burst on one day would be common among that day's runs alone.
    start = entry.evidence.last_seen - home.settings.transcripts.window
    with home.store.read() as db:
        runs = observed_runs.count_since(db, min(entry.evidence.first_seen, start))
    return entry.evidence.signal_count < min(_NEVER_RARE, _RARE_SHARE * runs)


def _commoner_lint_rules(home: Home, entry: Entry) -> int:
    """Count the lint rules that still await a fix, and that more runs have hit."""
    with home.store.read() as db:
        return sum(
            observations.remedy_of(db, other.group_id or "").kind is CauseKind.LINT_RULE
            for other in entries.of_dimension(db, entry.dimension)
            if other.observed and awaits_a_fix(other) and not other.has_stopped
            if other.evidence.signal_count > entry.evidence.signal_count
        )


def _has_a_reader(home: Home, entry: Entry) -> bool:
    """Whether a person confirmed it, or a model named it and so can check it against the files."""
    with home.store.read() as db:
        known = groups.get(db, [entry.group_id or ""]).values()
    return any(group.settled_by in (Tier.PERSON, Tier.JUDGE) for group in known)
