"""Makes proposals for one file go together: as one pull request, or one on top of the other."""

from collections.abc import Iterable, Sequence

from signalbox.errors import InvalidInputError
from signalbox.model.proposal import FileChange, Proposal, Stack
from signalbox.proposals.files import diffs
from signalbox.proposals.files.rebasing import carried_over, meets
from signalbox.proposals.wording import bodies


def as_one(drafts: Sequence[Proposal]) -> list[Proposal]:
    """Marked to be published as one pull request."""
    if len(drafts) == 1:
        return list(drafts)
    if issue := next((draft for draft in drafts if not draft.changes), None):
        raise InvalidInputError(f"{issue.proposal_id} changes no file, so approve it by itself.")
    if len({draft.destination for draft in drafts}) > 1:
        raise InvalidInputError("These drafts go to different places, so approve them one by one.")
    if not joined(drafts):
        raise InvalidInputError("Two of these drafts change the same lines. Leave one out.")
    names = tuple(draft.proposal_id for draft in drafts)
    return [draft.but(together=names) for draft in drafts]


def bundles(proposals: Iterable[Proposal]) -> list[list[Proposal]]:
    """Those that share a pull request, in the order in which they were approved."""
    found: dict[str, list[Proposal]] = {}
    for proposal in proposals:
        found.setdefault(proposal.branches[0], []).append(proposal)
    return [
        sorted(members, key=lambda each: (*each.together, each.proposal_id).index(each.proposal_id))
        for members in found.values()
    ]


def joined(members: Sequence[Proposal]) -> Proposal | None:
    """One proposal with the text and changes of all. None if two of them change the same lines."""
    first, *others = members
    if not others:
        return first
    changes: dict[str, FileChange] = {}
    for change in (change for member in members for change in member.changes):
        if not (both := _both(changes.get(change.path), change)):
            return None
        changes[change.path] = both
    share = bodies.LONGEST_BODY // len(members) - 2 * bodies.LONGEST_TITLE
    parts = (f"# {bodies.heading(each.title)}\n\n{each.body[:share]}" for each in members)
    return first.but(
        title=f"{first.title[: bodies.LONGEST_TITLE - 20]}, and {len(others)} more",
        body="\n\n".join(parts),
        labels=tuple(dict.fromkeys(label for each in members for label in each.labels)),
        assignee=next(filter(None, (each.assignee for each in members)), None),
        changes=tuple(changes.values()),
    )


def stack_for(proposal: Proposal, opened: Sequence[Proposal]) -> Stack | None:
    """Put it on top of the open proposal with which git would see a conflict, if there is one."""
    others = [
        other
        for other in filter(None, map(joined, bundles(opened)))
        if other.destination == proposal.destination
        and not other.is_attached
        and proposal.proposal_id not in _down_from(other, opened)
    ]
    for other in sorted(others, key=lambda each: -len(_down_from(each, opened))):
        theirs = {change.path: change for change in other.as_published}
        if any(c.path in theirs and meets(c, theirs[c.path].after) for c in proposal.changes):
            moved = [_after(theirs.get(change.path), change) for change in proposal.changes]
            if all(moved) and other.commit:
                changes = tuple(filter(None, moved))
                return Stack(proposal_id=other.proposal_id, commit=other.commit, changes=changes)
    return None


def _down_from(proposal: Proposal, opened: Sequence[Proposal]) -> list[str]:
    """Its id, and those of the open proposals that it stands on."""
    stacks = {each.proposal_id: each.stack for each in opened}
    ids = [proposal.proposal_id]
    while (stack := stacks.get(ids[-1])) and stack.proposal_id not in ids:
        ids.append(stack.proposal_id)
    return ids


def _both(first: FileChange | None, second: FileChange) -> FileChange | None:
    if not first:
        return second
    sides = zip(second.lines_changed(), first.lines_changed(), strict=True)
    if all(set(ours) <= set(theirs) for ours, theirs in sides):
        return first  # Two entries share one fix.
    moved = _after(first, second)
    return first.but(after=moved.after) if moved else None


def _after(first: FileChange | None, second: FileChange) -> FileChange | None:
    """Both were approved, so one may change the very next line to the other's."""
    return carried_over(second, diffs.encoded(first.after, first), context=0) if first else second
