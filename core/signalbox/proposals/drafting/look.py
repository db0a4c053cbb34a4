"""One look at the repository for a finding: what is true there, and what is already written.

The offline draft, the model's prompt and the search for the team's own fix all start from it.
"""

import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import cached_property

from signalbox.model.draft import FileLine
from signalbox.model.observation import CauseKind, Remedy
from signalbox.proposals.drafting.draft_changes import Target
from signalbox.proposals.files import file_check, instruction_files
from signalbox.proposals.files.instruction_files import text_of
from signalbox.proposals.files.protected import source_of_generated
from signalbox.proposals.wording.case import Case
from signalbox.proposals.wording.finding_remedies import for_a_script_at_the_top
from signalbox.proposals.wording.instruction import Instruction, instruction_for
from signalbox.repository.checkout import Checkout, Commit
from signalbox.repository.facts import (
    Fact,
    cause_check,
    fact_about,
    fact_about_name,
    hooks_in,
    may_have_hook,
)
from signalbox.repository.manifests import leaves_out, script_that_runs, scripts_of
from signalbox.repository.trees import Tree

_COMMITS_OF_A_MOVE = 10
_ALWAYS_RECENT, _VOUCHED_BY_A_RUN = timedelta(days=30), timedelta(days=7)
_HOOKS = (CauseKind.GUARD, CauseKind.HOOK_CRASH)


class Look:
    def __init__(self, checkout: Checkout, case: Case, target: Target | None) -> None:
        assert case.observed
        self._checkout, self.case, self.target = checkout, case, target
        self._agents = case.observed.agents
        self.remedy: Remedy = case.observed.facts
        self.tree = target.tree if target else checkout.tree

    @cached_property
    def loaded(self) -> list[str]:
        """The files that the agents had before them."""
        own = self.target.paths if self.target else []
        usual = instruction_files.loaded_by(self.tree, self._agents, self.remedy.folder)
        return list(dict.fromkeys([*own, *usual]))

    @property
    def editable(self) -> list[str]:
        """The loaded files that people write by hand."""
        return [p for p in self.loaded if source_of_generated(text_of(self.tree, p)) is None]

    @cached_property
    def guides(self) -> list[str]:
        return instruction_files.guides_linked_from(self.tree, self.loaded)

    @cached_property
    def routines(self) -> list[str]:
        return [p for p in instruction_files.loaded_when_used(self.tree) if p not in self.loaded]

    @property
    def readable(self) -> list[str]:
        """Every file whose passages may bear on the problem."""
        return list(dict.fromkeys([*self.loaded, *self.guides, *self.routines]))

    @property
    def is_outdated(self) -> bool:
        """Whether the repository has moved on further than so few runs can vouch for."""
        age = (self._checkout.last_commit_at or self.case.last_seen) - self.case.last_seen
        has_moved_on = self._checkout.commits_after(self.case.last_seen) >= _COMMITS_OF_A_MOVE
        return has_moved_on and age > max(_ALWAYS_RECENT, self.case.runs * _VOUCHED_BY_A_RUN)

    @property
    def background(self) -> list[str]:
        """What a model needs to weigh the evidence, beside the facts."""
        told = [f"{fact.sentence}. {fact.detail}".strip() for fact in self.facts]
        if later := self._checkout.commits_after(self.case.last_seen):
            newest = f"{self._checkout.last_commit_at:%Y-%m-%d}"
            told.append(f"Since the last hit, {later:,} changes were merged, up to {newest}.")
        told += self._removals()
        hooks = ", ".join(hooks_in(self.tree)[:12]) or "none"
        return [*told, f"The repository's hooks and agent settings: {hooks}."]

    @cached_property
    def instruction(self) -> Instruction | None:
        """What the evidence advises, whether or not that is still true. It prefers scripts."""
        found = instruction_for(self.case)
        if not found.action:
            return None
        sentence = found.sentence
        if at_the_top := self._script_at_the_top():
            if leaves_out(self.tree, at_the_top[1], self.remedy.folders):
                return None  # It would pass there without having checked anything.
            sentence = for_a_script_at_the_top(*at_the_top)
        for command in file_check.advised(sentence):
            if script := script_that_runs(self.tree, command, self.remedy.folder):
                sentence = sentence.replace(f"`{command}`", f"`{script}`")
        return Instruction(sentence, sentence)

    @cached_property
    def facts(self) -> list[Fact]:
        """Whether each script and path that the problem or its remedy names exists now."""
        worked = self.remedy.worked or ""
        names = [*self.advised, *([worked] if self.remedy.kind is CauseKind.NO_SUCH_PATH else [])]
        return self.facts_about([*names, *self.remedy.forms[:2]])

    def facts_about(self, names: list[str]) -> list[Fact]:
        found = (
            fact_about(self._checkout, name, self.remedy.folder)
            or fact_about_name(self._checkout, name, self.case.last_seen)
            for name in names
        )
        return list(dict.fromkeys(filter(None, found)))

    def gone_from(self, text: str) -> list[Fact]:
        """Return what the text advises and the repository shows not to be there."""
        return [fact for fact in self.facts_about(file_check.advised(text)) if not fact.exists]

    @property
    def is_personal(self) -> bool:
        """Whether it rests on one person's machine, plugins or settings."""
        remedy = self.remedy
        if remedy.kind in _HOOKS and remedy.is_of_one_person and self._checkout.has_history:
            return not self.was_bypassed and not may_have_hook(self.tree, remedy)
        return remedy.is_personal

    @property
    def was_bypassed(self) -> bool:
        return bool(self.case.observed and self.case.observed.bypasses)

    @cached_property
    def said(self) -> list[FileLine]:
        """Where a file that the agents load gives this advice."""
        return self._saying(self.tree, self.loaded)

    @property
    def said_in_other_words(self) -> bool:
        if not (advice := self.instruction):
            return False
        return any(file_check.orders_alike(p, text_of(self.tree, p), advice) for p in self.loaded)

    @cached_property
    def said_in_guides(self) -> list[FileLine]:
        return self._saying(self.tree, self.guides)[:1]

    @cached_property
    def forbidding(self) -> list[FileLine]:
        """Where the team warns against what the evidence advises."""
        texts = ((path, text_of(self.tree, path)) for path in self.loaded)
        return [x for path, text in texts for x in file_check.forbidding(path, text, self.advised)]

    @cached_property
    def recommending_what_failed(self) -> list[FileLine]:
        if not (advice := self.instruction):
            return []
        texts = ((path, text_of(self.tree, path)) for path in self.loaded)
        return [x for p, text in texts for x in file_check.contradicted(p, text, advice, self.case)]

    def commits_that_wrote_it(self, after: datetime) -> list[Commit]:
        """Return the later commits that added the advice, or a line that names the problem."""

        def is_written(tree: Tree) -> bool:
            # A line that only moved, as from CLAUDE.md to AGENTS.md, is not new.
            then = instruction_files.loaded_by(tree, self._agents, self.remedy.folder)
            paths = list(dict.fromkeys([*self.loaded, *then]))
            # A shared file may well give a way around one machine's problem without meaning it.
            is_advised = not self.is_personal and self._saying(tree, paths)
            return bool(is_advised or any(self._naming(tree, paths)))

        return self._commits_that_made(is_written, self.loaded, after)

    def commits_that_removed_the_cause(self, after: datetime) -> list[Commit]:
        check = cause_check(self.tree, self.remedy)
        return self._commits_that_made(check.is_gone, check.paths, after) if check else []

    def mentions(self, name: str) -> bool:
        return any(name in text_of(self.tree, path) for path in self.readable)

    def dated(self, line: FileLine) -> FileLine:
        return line.but(written_on=self._checkout.written_on(line.path, line.number))

    def tree_when_written(self, line: FileLine) -> Tree | None:
        written_on = self.dated(line).written_on
        return self._checkout.tree_at(written_on) if written_on else None

    @property
    def advised(self) -> list[str]:
        """The commands and paths that its instruction recommends."""
        return file_check.advised(self.instruction.sentence) if self.instruction else []

    def _script_at_the_top(self) -> tuple[str, str] | None:
        """Return the runner and name of a script that several packages lack, and the top has."""
        remedy = self.remedy
        if remedy.kind is not CauseKind.NO_SUCH_SCRIPT or len(remedy.folders) < 2:
            return None
        runner = next(iter(remedy.forms), "").partition(" ")[0]
        name = next((n for n in remedy.names if n in (scripts_of(self.tree, runner) or ())), None)
        return (runner, name) if name else None

    def _removals(self) -> Iterator[str]:
        """Yield a sentence for each advised command that the team took out of the loaded files."""
        for command in (each for each in self.advised if " " in each):
            for commit in self._commits_that_dropped(command.replace(" run ", " "))[-1:]:
                yield f"On {commit.at:%Y-%m-%d} the team took `{command}` out of the loaded files."

    def _commits_that_dropped(self, command: str) -> list[Commit]:
        def lacks_it(tree: Tree) -> bool:
            return not any(command in text_of(tree, p).replace(" run ", " ") for p in self.loaded)

        return self._commits_that_made(lacks_it, self.loaded, self.case.first_seen)

    def _commits_that_made(
        self, holds: Callable[[Tree], bool], paths: list[str], after: datetime
    ) -> list[Commit]:
        """Return the later commits that made it true, if it is true today."""
        return list(self._checkout.turning_points(paths, holds, after)) if holds(self.tree) else []

    def _saying(self, tree: Tree, paths: list[str]) -> list[FileLine]:
        if not (advice := self.instruction):
            return []
        return [x for p in paths for x in file_check.already_said(p, text_of(tree, p), advice)]

    def _naming(self, tree: Tree, paths: list[str]) -> Iterator[FileLine]:
        """Yield the lines that name its lint rule, variable or option, which only it would."""
        name, form = self.remedy.name or "", next(iter(self.remedy.forms), "")
        if self.remedy.kind is CauseKind.LINT_RULE:
            wanted = [re.split("[/ ]", name)[-1]] if re.search(r"[A-Z\d]", name) else []
        elif self.remedy.kind is CauseKind.WRONG_USAGE:
            wanted = [name, form] if name.startswith("--") else []
        else:
            wanted = [name] if re.fullmatch(r"[A-Z\d]+(?:_[A-Z\d]+)+", name) else []
        for path in paths if wanted else ():
            passages = file_check.passages(path, text_of(tree, path))
            yield from (line for line in passages if all(word in line.text for word in wanted))
