"""Finds the files that a draft changes, and whether its change still fits them."""

from collections.abc import Sequence
from typing import NamedTuple

from signalbox.errors import InvalidInputError
from signalbox.home import Home
from signalbox.model.draft import Replacement, Rewrite
from signalbox.model.entry import Entry, EntryKind
from signalbox.model.proposal import FileChange, Proposal, ProposalKind
from signalbox.probe.stale_entries import stale_tool_fix
from signalbox.proposals.destinations.choose import Destinations
from signalbox.proposals.drafting.case_file import CaseFile
from signalbox.proposals.files import diffs, instruction_files, skill_files
from signalbox.proposals.files.rebasing import CONTEXT, carried_over
from signalbox.proposals.files.rewrite_rules import replaced
from signalbox.proposals.wording import bodies
from signalbox.repository.trees import FolderTree, Tree


class Target(NamedTuple):
    tree: Tree
    paths: list[str]
    skill: str | None
    """None for the repository's own instructions."""


def target_of(home: Home, destinations: Destinations, found: CaseFile) -> Target | None:
    """The skill's own file, or the instructions that these agents read."""
    if skill := found.skill:
        for tree in destinations.trees(skill):
            if path := skill_files.skill_file(tree, skill, destinations.settings_of(skill).path):
                return Target(tree, [path], skill)
        if found.case.kind is not EntryKind.OBSERVED:
            return None
    folder = found.case.observed.facts.folder if found.case.observed else ""
    for tree in destinations.trees(None):
        for place in dict.fromkeys([folder, ""]):
            settings = home.settings.proposals
            if paths := instruction_files.files_for(tree, found.agents, settings, place):
                return Target(tree, paths, None)
    return None


def renamings(
    home: Home, destinations: Destinations, entry: Entry
) -> tuple[Tree, list[FileChange]] | None:
    """The changes that give a stale tool its new name, if the probe knows one."""
    on_disk = FolderTree(home.path)
    wanted = [
        diffs.rewritten(path, data, text)
        for path, text in sorted((stale_tool_fix(home, entry) or {}).items())
        if (data := on_disk.read(path)) is not None
    ]
    wanted = [change for change in wanted if change.after != change.before]
    for tree in destinations.trees(None) if wanted else ():
        moved = [change.but(path=tree.under_home(change.path)) for change in wanted]
        if changes := _carried_over(moved, tree):
            return tree, changes
    return None


def fitted(
    destinations: Destinations, proposal: Proposal, context: int = CONTEXT
) -> Proposal | None:
    """The proposal against its files as they are now, or None if it no longer applies."""
    if proposal.kind is ProposalKind.ISSUE:
        return proposal.but(destination=destinations.for_issues(proposal.skill))
    for tree in destinations.trees(proposal.skill):
        if all(c.before is None or tree.is_file(c.path) for c in proposal.changes):
            changes = _carried_over(proposal.changes, tree, context)
            moved = proposal.but(changes=tuple(changes), destination=tree.destination)
            return moved if changes else None
    return None


def fitted_as_approved(
    destinations: Destinations, members: Sequence[Proposal], context: int = CONTEXT
) -> list[Proposal]:
    """Return, fitted to their files, those that still make the change that was approved."""
    pairs = ((member, fitted(destinations, member, context)) for member in members)
    return [each for member, each in pairs if each and member.covers(each)]


def with_guidance(proposal: Proposal, guidance: str) -> Proposal:
    """The same proposal with other text, which in an edit in place replaces its first passage."""
    if proposal.guidance is None and proposal.targets:
        proposal = _as_change(proposal, proposal.targets, bodies.BY_A_REVIEWER)
    elif proposal.guidance is None:
        raise InvalidInputError(f"{proposal.proposal_id} adds no text to a file. Edit its body.")
    if rewrite := proposal.rewrite:
        first, *others = rewrite.replacements
        edited = (first.but(new=guidance.rstrip("\n")), *others)
        return with_rewrite(proposal, rewrite.but(replacements=edited))

    def changed(change: FileChange) -> FileChange:
        if change.before is None:
            return diffs.created(change.path, guidance)
        return diffs.with_line(change, guidance, proposal.topic)

    return proposal.but(guidance=guidance, changes=tuple(map(changed, proposal.changes)))


def _as_change(question: Proposal, files: Sequence[FileChange], origin: str) -> Proposal:
    body = bodies.with_fix(question.body, bodies.fix_in((file.path for file in files), origin))
    where = {"changes": tuple(files), "destination": question.targets_at}
    return question.but(kind=ProposalKind.PULL_REQUEST, body=body, decline=None, **where)


def in_files(proposal: Proposal, tree: Tree, rewrite: Rewrite) -> Proposal:
    """Return a finding's draft as a change to just the files that a model chose."""
    return _as_change(proposal, files_of(tree, rewrite), bodies.BY_A_MODEL)


def files_of(tree: Tree, rewrite: Rewrite) -> tuple[FileChange, ...]:
    """Return the files that an edit touches, as yet unchanged."""
    paths = dict.fromkeys(each.path for each in rewrite.replacements)
    return tuple(diffs.unchanged(path, tree.read(path) or b"") for path in paths)


def added_by(replacements: Sequence[Replacement]) -> str:
    return "\n".join(each.new.replace(each.old, "") for each in replacements)


def with_rewrite(proposal: Proposal, rewrite: Rewrite) -> Proposal:
    """Raises `InvalidInputError` if it does not match. A file that it leaves out keeps its line."""

    def changed(change: FileChange) -> FileChange:
        ours = [each for each in rewrite.replacements if each.path == change.path]
        return change.but(after=replaced(change.before or "", ours)) if ours else change

    changes = tuple(map(changed, proposal.changes))
    gone = {(change.path, line) for change in changes for line in change.lines_changed()[0]}
    return proposal.but(
        rewrite=rewrite,
        guidance=rewrite.replacements[0].new + "\n",
        changes=changes,
        contradicted=tuple(
            line
            for line in proposal.contradicted
            if not any(path == line.path and text in line.text for path, text in gone)
        ),
    )


def _carried_over(
    changes: Sequence[FileChange], tree: Tree, context: int = CONTEXT
) -> list[FileChange]:
    """All of them, or none."""
    carried = [carried_over(change, tree.read(change.path), context) for change in changes]
    is_blocked = any(c.before is None and not tree.can_create(c.path) for c in changes)
    return [] if is_blocked or not all(carried) else list(filter(None, carried))
