"""What `scan` prints: what changed, what people keep asking for, and what still happens."""

from __future__ import annotations

from typing import TYPE_CHECKING

from signalbox.cli.common import say, warn
from signalbox.model.words import counted, time_lost

if TYPE_CHECKING:
    from collections.abc import Sequence

    from signalbox.home import Home
    from signalbox.model.scan import Request, ScannedPattern, ScanResult

_PROBLEMS_SHOWN = 8
_REQUESTS_SHOWN = 3
_UNREAD_SHOWN = 5
_CHANGES = {
    "fix-did-not-hold": "The fix did not hold",
    "came-back": "Came back",
    "fix-held": "The fix held",
    "new": "New",
}


class ScanPrinter:
    """Prints in two parts, since grouping people's requests takes longer than all the rest."""

    def __init__(self, home: Home, everything: bool) -> None:
        self._home, self._everything = home, everything
        self._told: set[str | None] = set()
        self._hidden = 0

    def print_changes(self, result: ScanResult) -> None:
        for unread in result.unread[:_UNREAD_SHOWN]:
            warn(f"{unread.source} was not read: {unread.reason}.")
        if len(result.unread) > _UNREAD_SHOWN:
            warn(f"Nor were {len(result.unread) - _UNREAD_SHOWN:,} more. `--json` lists them all.")
        for gap in result.not_understood:
            warn(gap)
        say(_what_was_read(self._home, result), "bold")
        for change, heading in _CHANGES.items():
            changed = [p for p in result.patterns if p.change == change]
            if change == "new":
                fixed = [p for p in changed if p.status == "verifying"]
                self._print_problems("Fixed already, and being verified", fixed)
                # One that had stopped before anyone knew of it is no news.
                changed = [p for p in changed if not p.stopped and p not in fixed]
            self._print_problems(heading, changed)

    def print_rest(self, result: ScanResult) -> None:
        requests = result.requests if self._everything else result.requests[:_REQUESTS_SHOWN]
        print_requests(requests)
        if len(requests) < len(result.requests):
            say("     For more, the likeliest first: signalbox groups review")
        untold = [pattern for pattern in result.patterns if pattern.entry_id not in self._told]
        going_on = [p for p in untold if not p.stopped and p.status != "wont-fix"]
        fixed = [pattern for pattern in going_on if pattern.status == "verifying"]
        self._print_problems("Still happening", [p for p in going_on if p not in fixed])
        self._print_problems("Fixed, and being verified", fixed)
        quiet = [pattern for pattern in untold if pattern not in going_on]
        if self._everything:
            self._print_problems("Stopped, or marked wont-fix", quiet)
        elif left := _what_is_left(quiet, self._hidden):
            say(f"\n{left} `signalbox scan --all` lists everything.")
        for warning in result.warnings:
            warn(warning)
        if result.transcripts or result.patterns:
            say(f"\n{_next_step(self._home, result)}", "dim")
        if any(pattern.why_no_draft and not pattern.stopped for pattern in result.patterns):
            say("For a draft where none is offered: signalbox proposals draft ENTRY", "dim")

    def _print_problems(self, heading: str, patterns: Sequence[ScannedPattern]) -> None:
        if not patterns:
            return
        say(f"\n{heading}", "bold underline")
        shown = patterns if self._everything else patterns[:_PROBLEMS_SHOWN]
        for number, pattern in enumerate(shown, 1):
            _print_problem(number, pattern)
        self._told |= {pattern.entry_id for pattern in patterns}
        self._hidden += len(patterns) - len(shown)


def print_requests(requests: Sequence[Request]) -> None:
    if not requests:
        return
    say("\nPeople keep asking for", "bold underline")
    for number, request in enumerate(requests, 1):
        say(f"{number:>3}. {request.summary}", "bold")
        for quote in request.quotes[:2]:
            say(f"     “{' '.join(quote.split())[:160]}”")
        dated = f"{counted(request.count, 'transcript')} · last on {request.last_seen:%Y-%m-%d}"
        say(f"     {dated} · {request.group_id}", "dim")
    say('     To write one down: signalbox groups confirm GROUP --line "What agents should do"')
    say("     To drop one for good: signalbox groups dismiss GROUP")


def _what_was_read(home: Home, result: ScanResult) -> str:
    from signalbox.transcripts.sources import title_of, titles

    others = f" Left out {result.left_out:,} of other projects." if result.left_out else ""
    if not result.transcripts and (result.unread or result.not_understood):
        return "No transcript could be read."
    if not result.transcripts:
        return (
            f"No transcript of {home.path} was found.{others} Signalbox reads those that "
            f"{titles()} keep of sessions begun there or in its worktrees. For others, name their "
            "folder: signalbox scan FOLDER"
        )
    agents = ", ".join(f"{title_of(agent)} {count:,}" for agent, count in result.agents.items())
    calls = f"{counted(result.calls, 'call')}, {result.failed_calls:,} failed"
    count = sum(not pattern.stopped for pattern in result.patterns)
    problems = {0: "No problem recurs", 1: "1 problem recurs"}.get(count, f"{count} problems recur")
    if not count and (result.unread or result.not_understood):
        problems += " in what could be read"
    return (
        f"Read {counted(result.transcripts, 'transcript')} ({agents}): {calls}.{others} {problems}."
    )


def _what_is_left(quiet: Sequence[ScannedPattern], hidden: int) -> str:
    stopped = sum(pattern.stopped for pattern in quiet)
    parts = [
        f"{hidden} more {'is' if hidden == 1 else 'are'} not shown." if hidden else "",
        f"{counted(stopped, 'problem')} {'has' if stopped == 1 else 'have'} stopped."
        if stopped
        else "",
        f"Marked wont-fix: {len(quiet) - stopped}." if len(quiet) > stopped else "",
    ]
    return " ".join(filter(None, parts))


def _print_problem(number: int, pattern: ScannedPattern) -> None:
    facts = [counted(pattern.count, "transcript")]
    facts += [counted(pattern.cost.calls, "call")] if pattern.cost.calls else []
    facts += [f"{time_lost(pattern.cost.seconds)} lost"] if pattern.cost.seconds >= 1 else []
    facts += [f"last on {pattern.last_seen:%Y-%m-%d}", str(pattern.entry_id)]
    say(f"{number:>3}. {pattern.summary}", "bold")
    say(f"     {' · '.join(facts)}", "dim")
    if pattern.bypass:
        say(f"     AN AGENT GOT AROUND IT: {' '.join(pattern.bypass.split())[:160]}", "bold red")
    if pattern.standing:
        say(f"     {pattern.standing}.")
    if pattern.stopped:
        return
    if pattern.worked and pattern.worked not in (pattern.remedy or ""):
        say(f"     What worked: {' '.join(pattern.worked.split())[:160]}")
    advice = pattern.remedy or pattern.tip
    if pattern.draft:
        say(f"     Draft ({pattern.draft})" + (f": {pattern.line}" if pattern.line else ""))
    elif advice and pattern.is_personal:
        say(f"     For your own machine: {pattern.tip or advice}")
    elif pattern.why_no_draft:
        say(f"     No draft. {pattern.why_no_draft}.")
    elif not pattern.standing:
        say(f"     Status: {pattern.status}")


def _next_step(home: Home, result: ScanResult) -> str:
    if result.patterns or result.requests:
        return "Next: `signalbox serve` shows the evidence, and the drafts to approve."
    from signalbox.model.time import format_duration

    needed, window = home.settings.thresholds.tsg_gap, home.settings.transcripts.window
    return (
        "It looked for any failure, and anything that people kept asking for, in "
        f"{needed} or more transcripts within {format_duration(window)}."
    )
