"""Decides what to propose for a finding, from a look at the repository.

It is a change only for a remedy that is true and unsaid. Otherwise it is a question or an issue.
"""

from collections.abc import Sequence

from signalbox.home import Home
from signalbox.model.draft import Decline, DeclineReason, FileLine, Rewrite
from signalbox.model.entry import Entry
from signalbox.model.observation import CauseKind
from signalbox.model.proposal import Proposal, ProposalKind
from signalbox.model.words import counted
from signalbox.proposals.drafting.draft_changes import files_of, with_rewrite
from signalbox.proposals.drafting.enforcement import enforcement_for
from signalbox.proposals.drafting.look import Look
from signalbox.proposals.drafting.need import runs_since
from signalbox.proposals.drafting.stale_names import Correction, correction_for
from signalbox.proposals.files import diffs
from signalbox.proposals.files.placement import topic_of
from signalbox.proposals.wording import bodies
from signalbox.proposals.wording.safe_text import body_text, code, file_text, quotable

_ABOUT_RUNNING_A_COMMAND = (
    *(CauseKind.FORMAT, CauseKind.STALE_BUILD),
    *(CauseKind.WRONG_COMMAND, CauseKind.WRONG_USAGE),
)
_TRUE_OF_ONE_FOLDER = (
    *(CauseKind.NO_SUCH_SCRIPT, CauseKind.NO_SUCH_PROGRAM),
    *(CauseKind.WRONG_COMMAND, CauseKind.FORMAT),
)


def proposed(
    home: Home, draft: Proposal, entry: Entry, look: Look, *, wants_a_change: bool
) -> tuple[Proposal, str]:
    """Return the draft, and the section of its body that says what to do."""
    target, advice = look.target if wants_a_change else None, look.instruction
    if target:
        files = tuple(diffs.unchanged(path, target.tree.read(path) or b"") for path in target.paths)
        is_about_running_it = look.remedy.kind in _ABOUT_RUNNING_A_COMMAND
        topic = topic_of(look.case.summary, look.remedy.forms[:1] if is_about_running_it else ())
        draft = draft.but(targets=files, topic=topic, targets_at=target.tree.destination)
    if not advice:
        return draft.but(needs_answer=bool(target)), _open_question(look, can_answer=bool(target))
    question = draft.but(needs_answer=bool(target))
    if gone := look.gone_from(advice.sentence):
        facts = " ".join(f"{body_text(fact.sentence)}." for fact in gone)
        return question, f"What worked then would not work today. {facts} {bodies.ASKS_FOR_A_LINE}"
    if target and (correction := correction_for(look, home.sanitise)):
        return _as_correction(home, draft, look, correction)
    against = _public(home, look, look.forbidding or look.recommending_what_failed)
    if look.said and not look.forbidding:
        said = _public(home, look, look.said[:1])
        issue = draft.but(already_said=said, contradicted=against, targets=())
        return issue, enforcing(home, entry, look, said, against, enforcement_for(look))
    if against:
        return question.but(contradicted=against), contradiction(advice.sentence, against)
    if not target:
        return draft, bodies.fix_by_issue(look.case, advice)
    return _as_change(home, draft, look, advice.sentence)


def enforcing(
    home: Home,
    entry: Entry,
    look: Look,
    said: Sequence[FileLine],
    against: Sequence[FileLine],
    how: str,
) -> str:
    """Return the section of an issue about a rule that is written down and still broken."""
    commits = look.commits_that_wrote_it(entry.evidence.first_seen)
    runs = runs_since(home, entry, commits[-1].at) if commits else look.case.runs
    is_a_request = look.remedy.kind is CauseKind.CORRECTION
    # A run may have followed the line and failed all the same, so this does not say "broke".
    what = "people still had to say it in {}" if is_a_request else "{} hit the problem since"
    parts = [
        f"The instructions already say this, and {what.format(counted(runs, 'run'))}:",
        *map(bodies.cited, said),
        f"A second copy would not help. Enforce it. {how}",
    ]
    if against:
        parts += ["Correct what says otherwise, too:", *map(bodies.cited, against)]
    return "\n\n".join(parts)


def as_declined(
    home: Home, draft: Proposal, entry: Entry, look: Look, decline: Decline
) -> Proposal:
    """Return the issue or the question that is left when a model has declined to change a file."""
    lines, why = tuple(filter(None, [decline.line])), body_text(decline.explanation)
    draft = draft.but(kind=ProposalKind.ISSUE, guidance=None, changes=(), decline=decline)
    if decline.reason is DeclineReason.ALREADY_SAID:
        draft = draft.but(already_said=lines, needs_answer=False, targets=())
        fix = enforcing(home, entry, look, lines, (), why or enforcement_for(look))
    elif decline.reason is DeclineReason.CONTRADICTED:
        draft = draft.but(contradicted=lines, needs_answer=bool(draft.targets))
        advice = look.case.summary
        if look.instruction and not look.gone_from(look.instruction.sentence):
            advice = look.instruction.sentence
        fix = f"{contradiction(advice, lines)} {why}".strip()
    else:
        draft = draft.but(needs_answer=bool(draft.targets))
        fix = f"{why} {bodies.ASKS_FOR_A_LINE}".strip()
    return draft.but(body=bodies.with_fix(draft.body, f"{fix}\n\n{bodies.DECLINED_BY_A_MODEL}"))


def contradiction(advice: str, against: Sequence[FileLine]) -> str:
    parts = ["The evidence suggests:", f"> {body_text(advice)}", "The team's own rule says:"]
    closing = "Which is right? Correct that line, or answer with what agents should do."
    return "\n\n".join([*parts, *map(bodies.cited, against), closing])


def _as_change(home: Home, draft: Proposal, look: Look, sentence: str) -> tuple[Proposal, str]:
    folder, paths = look.remedy.folder, [file.path for file in draft.targets]
    is_in_its_file = all(path.startswith(f"{folder}/") for path in paths)
    is_of_one_folder = folder and look.remedy.kind in _TRUE_OF_ONE_FOLDER
    if is_of_one_folder and not is_in_its_file and folder not in sentence:
        sentence = f"In `{folder}`: {sentence}"
    parts = [bodies.fix_in(paths, bodies.FROM_THE_EVIDENCE)]
    if guide := _public(home, look, look.said_in_guides):
        sentence = f"{sentence} See `{guide[0].path}`."
        parts += [
            "So far it is only in a guide that the instructions link to:",
            bodies.cited(guide[0]),
        ]
    if look.facts:
        checked = " ".join(f"{body_text(fact.sentence)}." for fact in look.facts)
        parts.append(f"Checked against the repository: {checked}")
    line = file_text(sentence)
    changes = tuple(diffs.with_line(file, line, draft.topic) for file in draft.targets)
    change = {"guidance": f"{line}\n", "changes": changes, "destination": draft.targets_at}
    return draft.but(kind=ProposalKind.PULL_REQUEST, **change), "\n\n".join(parts)


def _as_correction(
    home: Home, draft: Proposal, look: Look, correction: Correction
) -> tuple[Proposal, str]:
    rewrite = Rewrite(model=None, replacements=correction.replacements, instead_of="")
    change = {"changes": files_of(look.tree, rewrite), "destination": draft.targets_at}
    parts = [
        f"The instructions send agents to {code(correction.wrong)}, which the repository does not "
        f"have. It has {code(correction.right)}. This corrects the name, and adds no line:",
        *map(bodies.cited, _public(home, look, look.recommending_what_failed)),
    ]
    corrected = with_rewrite(draft.but(kind=ProposalKind.PULL_REQUEST, **change), rewrite)
    return corrected, "\n\n".join(parts)


def _open_question(look: Look, *, can_answer: bool) -> str:
    if look.remedy.kind is CauseKind.GUARD:
        return f"The guard is meant, and agents keep running into it. {bodies.ASKS_FOR_A_LINE}"
    if look.remedy.kind is CauseKind.HOOK_CRASH:
        return "Mend the hook. While it crashes, whatever it should check or record is not done."
    if look.remedy.kind is CauseKind.LINT_RULE and can_answer:
        choice = "Relax the rule where it does not help, or tell agents how to meet it."
        return f"{choice} {bodies.ASKS_FOR_A_LINE}"
    if can_answer and look.remedy.worked:
        return f"What worked in those runs makes no general instruction. {bodies.ASKS_FOR_A_LINE}"
    if can_answer:
        return f"Those runs agree on no remedy. {bodies.ASKS_FOR_A_LINE}"
    return bodies.fix_by_issue(look.case, None)


def _public(home: Home, look: Look, lines: Sequence[FileLine]) -> tuple[FileLine, ...]:
    return tuple(look.dated(x).but(text=quotable(x.text, home.sanitise)) for x in lines[:3])
