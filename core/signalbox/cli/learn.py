"""`signalbox learn`."""

from typing import Annotated

import typer

from signalbox.cli.common import At, Json, open_home, say, show
from signalbox.errors import InvalidInputError


def learn(
    message: Annotated[str, typer.Argument(help="The lesson, in a sentence.")],
    failed: Annotated[bool, typer.Option("--failed", help="It comes from a failed task.")] = False,
    at: At = None,
    as_json: Json = False,
) -> None:
    """Add a lesson. Lessons that recur become proposals for new skills."""
    from signalbox.model.actor import local_user
    from signalbox.proposals.review.actions import add_lesson

    result = add_lesson(open_home(), message, actor=local_user(), failed=failed, at=at)
    if result.rejected:
        raise InvalidInputError(result.rejected[0].reason)
    show(result, as_json, lambda _: say("Lesson stored. The next cycle looks for its theme."))
