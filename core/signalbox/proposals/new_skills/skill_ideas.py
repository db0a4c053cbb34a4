"""Turns recurring lessons into drafts of new skills."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from pydantic import ValidationError

from signalbox.home import Home
from signalbox.model.actor import SIGNALBOX
from signalbox.model.decision import Decision
from signalbox.model.performance import PerformanceRow
from signalbox.model.proposal import Proposal
from signalbox.proposals import writes
from signalbox.proposals.destinations.choose import Destinations
from signalbox.proposals.files import skill_files
from signalbox.proposals.new_skills import skill_text, themes
from signalbox.proposals.new_skills.skill_text import SkillIdea
from signalbox.proposals.new_skills.themes import Theme
from signalbox.proposals.wording.safe_text import distinct_quotes, quotable
from signalbox.store import Connection, decisions, findings, performance

_SAMPLES = 3
_LONGEST_LESSON = 4000


def propose_skills(home: Home, destinations: Destinations, as_of: datetime) -> None:
    rules = home.settings.lessons
    with home.store.read() as db:
        earlier = proposed_ideas(db)
    left_today = rules.daily_cap - sum(at.date() == as_of.date() for at, _ in earlier)
    taken = {pair for _, idea in earlier for pair in idea.pairs}
    for theme in _top_themes(home, as_of) if left_today > 0 else ():
        idea = SkillIdea(
            theme=theme.name,
            pairs=tuple(sorted(theme.pairs)),
            count=len(theme.lessons),
            hours=rules.hours,
            samples=tuple(distinct_quotes(theme.lessons, home.sanitise, _SAMPLES)),
        )
        if left_today <= 0 or theme.pairs & taken:
            continue
        if draft := draft_of(destinations, idea, as_of):
            details = idea.model_dump(mode="json")
            with home.store.write() as db:
                decisions.add(
                    db, Decision.made(writes.THEME_PROPOSED, details, SIGNALBOX.name, as_of)
                )
                writes.save(db, draft)
            left_today -= 1
            taken |= theme.pairs


def proposed_ideas(db: Connection) -> list[tuple[datetime, SkillIdea]]:
    ideas = []
    for decision in decisions.find(db, writes.THEME_PROPOSED):
        try:
            ideas.append((decision.at, SkillIdea.model_validate(decision.details)))
        except ValidationError:
            continue  # A registry file that someone has mangled must not stop every draft.
    return ideas


def skill_exists(destinations: Destinations, name: str) -> bool:
    return any(skill_files.skill_file(tree, name) for tree in destinations.trees(None))


def draft_of(destinations: Destinations, idea: SkillIdea, at: datetime) -> Proposal | None:
    """None if there is a skill of that name."""
    name, trees = idea.skill_name, destinations.trees(None)
    if skill_exists(destinations, name):
        return None
    path = skill_files.new_skill_file(trees[0], name)
    return skill_text.draft(idea, path, trees[0].destination, at) if path else None


def _top_themes(home: Home, as_of: datetime) -> list[Theme]:
    rules = home.settings.lessons
    since = as_of - timedelta(hours=rules.hours)
    with home.store.read() as db:
        written = findings.lessons(db, since, as_of)
    written += [row.notes for row in failed_run_notes(home, since, as_of) if row.notes]
    if len(written) < rules.minimum:
        return []
    # Sanitised first, so that nothing private can name a theme.
    clean = {text: quotable(text, home.sanitise, _LONGEST_LESSON) for text in set(written)}
    lessons = [clean[text] for text in written if clean[text]]
    if rules.method == "semantic":
        return themes.by_meaning(_grouped(home, lessons), rules)
    return themes.by_word_pairs(lessons, rules)


def _grouped(home: Home, lessons: Sequence[str]) -> list[list[str]]:
    from signalbox.grouping.assign import assign
    from signalbox.grouping.place_notes import vectors_for
    from signalbox.model.known_group import Claim

    notes = [Claim(n, str(n), 0, text) for n, text in enumerate(dict.fromkeys(lessons))]
    embed = partial(vectors_for, home, verbatim=True)
    formed = assign("lesson", notes, [], embed, home.settings.grouping.margin)
    concrete = {group.group_id for group in formed.groups if not group.review}
    group_of = {p.text: p.group_id for p in formed.placements if p.group_id in concrete}
    groups = defaultdict(list)
    for lesson in filter(group_of.__contains__, lessons):
        groups[group_of[lesson]].append(lesson)
    return list(groups.values())


def failed_run_notes(home: Home, since: datetime, until: datetime) -> list[PerformanceRow]:
    with home.store.read() as db:
        return performance.failures_with_notes(db, since, until)
