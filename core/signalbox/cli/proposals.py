"""`signalbox proposals`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from signalbox.cli.common import At, Json, open_home, say, show
from signalbox.cli.learn import learn
from signalbox.cli.proposal_review import (
    confirm,
    in_editor,
    print_list,
    print_outcome,
    print_whole,
    warn_if_unanswered,
    warn_of_masking,
)
from signalbox.errors import SignalboxError

if TYPE_CHECKING:
    from signalbox.proposals.review.queries import ProposalView

app = typer.Typer()
proposals = typer.Typer(no_args_is_help=True, help="Review drafted fixes, and follow them.")
app.add_typer(proposals, name="proposals")
app.command()(learn)

Id = Annotated[str, typer.Argument(metavar="ID", help="A proposal's id.")]
EntryId = Annotated[str, typer.Argument(metavar="ENTRY", help="A registry entry's id.")]
Seen = Annotated[
    str | None,
    typer.Option("--seen", metavar="VERSION", help="Refuse if this is no longer its version."),
]


@proposals.command("list")
def list_(
    state: Annotated[
        str | None, typer.Option(help="Only those in this state, such as draft.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List proposals, oldest first."""
    from signalbox.model.proposal import State
    from signalbox.proposals.review.queries import list_proposals

    if state and state.lower() not in list(State):
        raise typer.BadParameter(f"choose from {', '.join(State)}", param_hint="--state")
    found = list_proposals(open_home(), [State(state.lower())] if state else ())
    show(found, as_json, print_list)


@proposals.command("show")
def show_(proposal_id: Id, as_json: Json = False) -> None:
    """Show a proposal's text and its diff."""
    from signalbox.proposals.review.queries import get_proposal

    show(get_proposal(open_home(), proposal_id), as_json, print_whole)


@proposals.command()
def draft(
    entry_id: EntryId,
    at: At = None,
    as_json: Json = False,
) -> None:
    """Ask for a first or a follow-up draft for an entry."""
    from signalbox.model.actor import local_user
    from signalbox.proposals.review.actions import request_draft

    show(request_draft(open_home(), entry_id, actor=local_user(), at=at), as_json, print_whole)


@proposals.command()
def edit(
    proposal_id: Id,
    title: Annotated[str | None, typer.Option(help="The new title.")] = None,
    body: Annotated[Path | None, typer.Option(metavar="FILE", help="The new body.")] = None,
    guidance: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The new text to add to the skill.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="Another name for a new skill.")] = None,
    seen: Seen = None,
    as_json: Json = False,
) -> None:
    """Change a draft. With no option, its text opens in your editor."""
    from signalbox.model.actor import local_user
    from signalbox.proposals.review import actions
    from signalbox.proposals.review.queries import get_proposal
    from signalbox.textfiles import decode_text

    home = open_home()
    files = {"body": body, "guidance": guidance}
    texts = {part: decode_text(path.read_bytes()) for part, path in files.items() if path}
    if title is None and name is None and not texts:
        view = get_proposal(home, proposal_id)
        texts = {"guidance" if view.guidance else "body": in_editor(view.guidance or view.body)}
        seen = seen or view.version
    edited = actions.edit(
        home,
        proposal_id,
        actor=local_user(),
        title=title,
        body=texts.get("body"),
        guidance=texts.get("guidance"),
        name=name,
        seen_version=seen,
    )
    warn_of_masking(title, *texts.values())
    show(edited, as_json, print_whole)


@proposals.command()
def approve(
    proposal_id: Id,
    along_with: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="ID", help="Another draft for the same pull request."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    seen: Seen = None,
    at: At = None,
    as_json: Json = False,
) -> None:
    """Approve a draft and publish it: on GitHub, as a local branch, or as a file."""
    from signalbox.model.actor import local_user
    from signalbox.proposals.review.actions import approve_together
    from signalbox.proposals.review.queries import combined_diff, get_proposal

    home = open_home()
    versions: dict[str, str | None] = dict.fromkeys([proposal_id, *(along_with or ())])
    versions[proposal_id] = seen
    for name in versions:
        warn_if_unanswered(get_proposal(home, name))
    for name in () if yes else versions:
        view = get_proposal(home, name)
        confirm(view)
        versions[name] = versions[name] or view.version
    if along_with and not yes:
        say(f"Together they make this change:\n{combined_diff(home, list(versions))}")
        typer.confirm("Approve them as one?", abort=True)
    [approved, *_] = approve_together(home, versions, actor=local_user(), at=at)
    show(_published(approved), as_json, print_outcome)


@proposals.command()
def prompt(
    name: Annotated[str, typer.Argument(metavar="ID", help="A proposal's or an entry's id.")],
    as_json: Json = False,
) -> None:
    """Print a brief with which a coding agent can fix the cause."""
    from signalbox.proposals.review.hand_off import prompt_for

    brief = {"prompt": prompt_for(open_home(), name)}
    show(brief, as_json, lambda _: typer.echo(brief["prompt"], nl=False))


@proposals.command()
def attach(
    entry_id: EntryId,
    ref: Annotated[
        str, typer.Argument(help="A pull request's URL, a local branch, or an open proposal's id.")
    ],
    at: At = None,
    as_json: Json = False,
) -> None:
    """Follow someone else's fix for an entry, in place of its draft."""
    from signalbox.model.actor import local_user
    from signalbox.proposals.review.attach import attach as attach_fix

    show(attach_fix(open_home(), entry_id, ref, actor=local_user(), at=at), as_json, print_outcome)


@proposals.command()
def reject(
    proposal_id: Id,
    reason: Annotated[str, typer.Option(help="Why, for the record.")],
    seen: Seen = None,
    at: At = None,
    as_json: Json = False,
) -> None:
    """Reject a proposal. It is not drafted again unless someone asks."""
    from signalbox.model.actor import local_user
    from signalbox.proposals.review import actions

    home, actor = open_home(), local_user()
    rejected = actions.reject(home, proposal_id, reason, actor=actor, at=at, seen_version=seen)
    show(rejected, as_json, print_outcome)


@proposals.command()
def retry(proposal_id: Id, at: At = None, as_json: Json = False) -> None:
    """Try again to publish an approved proposal, without waiting for a cycle."""
    from signalbox.model.actor import local_user
    from signalbox.proposals.review import actions

    retried = actions.retry(open_home(), proposal_id, actor=local_user(), at=at)
    show(_published(retried), as_json, print_outcome)


@proposals.command()
def complete(proposal_id: Id, at: At = None, as_json: Json = False) -> None:
    """Say that a patch, an issue or a branch is done, which starts verification."""
    from signalbox.model.actor import local_user
    from signalbox.proposals.review import actions

    completed = actions.complete(open_home(), proposal_id, actor=local_user(), at=at)
    show(completed, as_json, print_outcome)


@proposals.command()
def patch(proposal_id: Id) -> None:
    """Print the patch for `git apply`, or an issue's Markdown."""
    from signalbox.privacy import terminal_text
    from signalbox.proposals.review.queries import proposal_file

    _, content = proposal_file(open_home(), proposal_id)
    shown = terminal_text(content.decode(errors="replace")) if sys.stdout.isatty() else content
    typer.echo(shown, nl=False)


def _published(view: ProposalView) -> ProposalView:
    if view.state == "approved":
        raise SignalboxError(
            f"{view.proposal_id} is approved, but not published. {view.error} Each cycle tries "
            f"again, and so does `signalbox proposals retry {view.proposal_id}`."
        )
    return view
