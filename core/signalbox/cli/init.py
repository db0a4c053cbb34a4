"""`init`: setting a project up, with a look at every change first."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from signalbox.cli.common import Json, given_home, open_home, progress_bar, show, warn
from signalbox.errors import SignalboxError
from signalbox.paths import find_home

if TYPE_CHECKING:
    from signalbox.admin.wiring.agent import Agent
    from signalbox.model.scan import ScanResult

_JUDGE_FORMS = "anthropic:NAME, openai:NAME, ollama:NAME, or a command that reads a prompt"
_ALLOW_QUESTION = (
    "Let agents signal, recall and wait for answers without asking you each time? "
    "Unattended runs need it. Answering and approving stay with people."
)
_SCAN_QUESTION = "Look for recurring problems in this project's past sessions?"


def init(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the changes.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Put the files back as they were.")] = False,
    transcripts: Annotated[
        Path | None, typer.Option(help="Scan this folder of transcripts for recurring problems.")
    ] = None,
    judge: Annotated[str | None, typer.Option(help=f"A model: {_JUDGE_FORMS}.")] = None,
    agent: Annotated[
        list[str] | None,
        typer.Option(help="claude, codex or copilot; repeatable. By default, those in use here."),
    ] = None,
    allow: Annotated[
        bool, typer.Option(help="Let agents signal, ask and wait without asking permission.")
    ] = True,
    as_json: Json = False,
) -> None:
    """Set this project up: settings, a skill for writing signals, a reviewer, hooks and MCP."""
    from signalbox.admin import init as setting_up
    from signalbox.cli.init_output import print_changes, print_next, print_notes
    from signalbox.cli.judge_offer import offer_judge
    from signalbox.transcripts.files import transcripts_of_project

    if undo and agent:
        raise typer.BadParameter("An undo covers every agent.", param_hint="--agent")
    project = Path(find_home(given_home.get()))
    can_ask = sys.stdin.isatty() and not (yes or dry_run or as_json)
    history = [] if undo else transcripts_of_project(project)
    if undo:
        agents = []
        changes, kept = setting_up.plan_undo(project)
    else:
        agents = _named_agents(agent) if agent else setting_up.agents_of(project, history)
        judge = _checked_judge(judge or offer_judge(project, can_ask=can_ask))
        plan = partial(setting_up.plan_setup, project, agents, judge=judge)
        changes, kept = plan(allow=allow), []
        if can_ask and changes != (without := plan(allow=False)):
            changes = changes if typer.confirm(_ALLOW_QUESTION, True) else without
    if not as_json:
        print_changes(project, changes, kept)
        print_notes(project, agents, changes)
    if not dry_run:
        if changes and not (yes or (can_ask and typer.confirm("Make these changes?", True))):
            raise SignalboxError("Nothing was changed. `--yes` makes the changes without asking.")
        (setting_up.undo if undo else setting_up.set_up)(project, changes)
    found = None
    if transcripts and not (dry_run or undo):
        found = _scan([transcripts])
    elif history and can_ask and typer.confirm(_SCAN_QUESTION, True):
        found = _scan([])
    ignored = setting_up.ignored_by_git(project, changes)
    result = {"changed": [c.path for c in changes], "kept": kept, "applied": not dry_run}
    result["agents"] = [each.name for each in agents]
    show(result, as_json, lambda _: print_next(found, [] if dry_run else agents, ignored))


def _named_agents(names: list[str]) -> list[Agent]:
    from signalbox.admin.wiring import AGENTS

    wanted = {name.lower() for name in names}
    if unknown := wanted - AGENTS.keys():
        problem = f"{min(unknown)!r} is not one of {', '.join(AGENTS)}."
        raise typer.BadParameter(problem, param_hint="--agent")
    return [each for name, each in AGENTS.items() if name in wanted]


def _checked_judge(judge: str | None) -> str | None:
    from pydantic import ValidationError

    from signalbox.admin.init import judge_setting
    from signalbox.settings.judge import Judge

    try:
        Judge.model_validate(judge_setting(judge) if judge else {})
    except ValidationError as error:
        raise typer.BadParameter(error.errors()[0]["msg"], param_hint="--judge") from None
    return judge


def _scan(folders: list[Path]) -> ScanResult:
    from signalbox.scan.run import scan
    from signalbox.transcripts.files import transcripts_to_scan

    home = open_home()
    with progress_bar() as progress:
        found = scan(home, transcripts_to_scan(folders, home.path), progress=progress)
    for unread in found.unread:
        warn(f"{unread.source} was not read: {unread.reason}.")
    for warning in found.warnings:
        warn(warning)
    return found
