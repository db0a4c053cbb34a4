"""`tokens`: credentials for agents on a server with sign-in."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from signalbox.cli.common import Json, open_home, print_table, say, show

if TYPE_CHECKING:
    from signalbox.model.access import Token

app = typer.Typer(no_args_is_help=True, help="Make and revoke the tokens that agents send.")


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="Who will use it, such as ci-agents.")],
    scope: Annotated[
        str,
        typer.Option(
            "--scopes",
            metavar="LIST",
            help="Any of write, read, recall, notes, judge and metrics, with commas.",
        ),
    ] = "write,read,recall",
    workspace: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="By default this home's. Repeat for several."),
    ] = None,
    all_workspaces: Annotated[
        bool, typer.Option("--all-workspaces", help="Make it good for every workspace.")
    ] = False,
    per_minute: Annotated[int, typer.Option(metavar="N", help="Its limit of requests.")] = 600,
    expires: Annotated[
        str | None, typer.Option(metavar="DURATION", help="Such as 90d. By default never.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Make a token and show its secret, once."""
    from signalbox.access.tokens import create_token, default_workspaces
    from signalbox.model.access import Scope
    from signalbox.model.actor import local_user
    from signalbox.model.time import parse_duration

    words = scope.lower().replace(",", " ").split()
    if unknown := [word for word in words if word not in list(Scope)]:
        raise typer.BadParameter(
            f"{unknown[0]!r} is not one of {', '.join(Scope)}.", param_hint="--scopes"
        )
    if workspace and all_workspaces:
        raise typer.BadParameter("Give it or --workspace, not both.", param_hint="--all-workspaces")
    home, scopes = open_home(), [Scope(word) for word in words]
    token, secret = create_token(
        home,
        name,
        scopes=scopes,
        workspaces=() if all_workspaces else workspace or default_workspaces(home, scopes),
        per_minute=per_minute,
        lasts=parse_duration(expires) if expires else None,
        actor=local_user(),
    )

    def for_people(_: object) -> None:
        _print_tokens([token])
        say(f"\n{secret}\n", "bold")
        say("Copy it now: it is not shown again. Agents send it as `Authorization: Bearer …`.")

    show(token.model_dump() | {"secret": secret}, as_json, for_people)


@app.command("list")
def list_(as_json: Json = False) -> None:
    """List tokens, without their secrets."""
    from signalbox.access.tokens import list_tokens
    from signalbox.model.actor import local_user

    show(list_tokens(open_home(), actor=local_user()), as_json, _print_tokens)


@app.command()
def revoke(
    token: Annotated[str, typer.Argument(help="Its id or name.")], as_json: Json = False
) -> None:
    """End a token at once, on every server."""
    from signalbox.access.tokens import revoke_token
    from signalbox.model.actor import local_user

    revoked = revoke_token(open_home(), token, actor=local_user())
    show(revoked, as_json, lambda token: say(f"{token.name} ({token.token_id}) is revoked."))


def _print_tokens(tokens: list[Token]) -> None:
    if not tokens:
        say("No tokens yet. Make one with `signalbox tokens create NAME`.")
        return
    print_table(
        ["Id", "Name", "Scopes", "Workspaces", "Per minute", "State"],
        [
            [
                t.token_id,
                t.name,
                ", ".join(t.scopes),
                ", ".join(t.workspaces) or "all",
                t.per_minute,
                _state(t),
            ]
            for t in tokens
        ],
    )


def _state(token: Token) -> str:
    from signalbox.model.time import now

    if token.revoked_at:
        return f"revoked {token.revoked_at:%Y-%m-%d}"
    if token.expires_at:
        return f"{'expires' if token.is_valid(now()) else 'expired'} {token.expires_at:%Y-%m-%d}"
    return "valid"
