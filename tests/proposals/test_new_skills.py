import re

import pytest

from signalbox.errors import InvalidInputError
from signalbox.model.performance import SkillRun
from signalbox.proposals.files import front_matter
from signalbox.proposals.new_skills.skill_text import SkillIdea
from signalbox.proposals.new_skills.themes import by_word_pairs
from signalbox.proposals.review import actions
from signalbox.proposals.review.queries import list_proposals
from signalbox.settings.proposals import Lessons
from signalbox.skills.actions import log_run
from tests.support.box import TESTER
from tests.support.proposals import approve, lessons, lose_database, only
from tests.support.signals import UNRELATED, at


def thrice(phrase):
    return [f"{phrase} {number}" for number in range(3)]


def themes(messages, **rules):
    return [(theme.name, len(theme.lessons)) for theme in by_word_pairs(messages, Lessons(**rules))]


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (thrice("Warm THE cache, before a build"), [("cache build", 3)]),
        (["cache build cache build cache build"] * 2, []),
        (thrice("It doesn’t help, [email] [secret]"), []),
        ([*thrice("alpha beta gamma"), "beta gamma"], [("beta gamma", 4)]),
        ([*thrice("alpha beta gamma"), *["beta gamma"] * 3], [("beta gamma", 6)]),
        (
            [*thrice("alpha beta gamma"), *["beta gamma"] * 4],
            [("beta gamma", 7), ("alpha beta", 3)],
        ),
    ],
)
def test_themes_by_word_pairs(messages, expected):
    assert themes(messages) == expected


def test_the_rules_are_settings():
    assert themes(["warm cache"] * 2, minimum=2) == [("warm cache", 2)]
    assert themes(thrice("warm cache build"), extra_stopwords=["Cache"]) == [("warm build", 3)]
    assert themes(thrice("before build"), stopwords=[]) == [("before build", 3)]


@pytest.mark.parametrize(
    "theme", ["café crème", "сбой сборки", "x" * 63 + " " + "y" * 9, "2026 1200"]
)
def test_any_theme_gives_a_valid_name(theme):
    name = SkillIdea(theme=theme, pairs=(), count=3, hours=24, samples=()).skill_name
    assert re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", name)
    assert len(name) <= 64
    front_matter.require_valid_skill(front_matter.written(name, theme * 100), name)


def test_lessons_from_every_door_make_a_skill_that_waits_for_approval(box, git):
    box.configure('publish = "automatic"')
    box.json("learn", "Warm cache first, says kim@example.com", "--failed", "--at", at(1))
    failure = SkillRun(skill_name="ci", timestamp=at(1), outcome="failure", notes="No warm cache")
    log_run(box.home, failure, actor=TESTER)
    box.run(1.5, lessons(0.5, ["A warm cache, a day too early"]))
    assert list_proposals(box.home) == []

    box.run(1.6, lessons(1.5, ["The warm cache halves it"]))
    draft = only(box)
    assert (draft.title, draft.state) == ("NEW SKILL PROPOSAL: warm cache", "draft")
    assert (draft.assignee, draft.priority, draft.runs) == ("skill-creator", "L", 3)
    assert "kim@" not in draft.body + draft.diff
    with pytest.raises(InvalidInputError, match="front matter"):
        actions.edit(box.home, draft.proposal_id, actor=TESTER, guidance="# No front matter")

    branch = approve(box, draft, day=2).ref
    front_matter.require_valid_skill(
        git("show", f"{branch}:.claude/skills/warm-cache/SKILL.md"), "warm-cache"
    )
    lose_database(box)
    git.squash(branch, at(3))
    box.run(4)
    assert only(box).state == "merged"


def test_a_theme_is_proposed_once_under_any_of_its_pairs_even_after_a_restore(box):
    box.run(1.5, lessons(1, thrice("alpha beta gamma")))
    lose_database(box)
    box.run(2)
    actions.reject(box.home, only(box).proposal_id, "Too narrow", actor=TESTER, at=at(2))
    lose_database(box)
    box.run(9.5, lessons(9, thrice("beta gamma")))
    assert (only(box).title, only(box).state) == ("NEW SKILL PROPOSAL: alpha beta", "rejected")


def test_a_new_skill_can_be_renamed(box):
    box.write("skills/taken/SKILL.md", "# Mine")
    box.run(1.5, lessons(1, thrice("warm cache")))
    name = only(box).proposal_id
    for bad, cause in [("../Up", "lower-case letters"), ("taken", "already")]:
        assert cause in box.cli("proposals", "edit", name, "--name", bad).stderr
    box.json("proposals", "edit", name, "--name", "cache-care")
    box.run(2)
    assert (only(box).files, only(box).state) == (("skills/cache-care/SKILL.md",), "draft")
    assert "warm-cache" not in only(box).diff + only(box).body
    typed = only(box).guidance.replace("cache-care", "caches")
    assert actions.edit(box.home, name, actor=TESTER, guidance=typed).skill == "caches"


def test_at_most_five_a_day(box):
    box.run(1.2, lessons(1.1, [m for n in range(7) for m in thrice(f"topic{n} thing{n}")]))
    box.run(1.4, lessons(1.3, [*thrice("bigger theme"), "bigger theme"]))
    assert len(list_proposals(box.home)) == 5
    box.run(2.05)
    assert list_proposals(box.home)[5].skill == "bigger-theme"


def test_a_skill_that_exists_is_not_proposed(box):
    box.write("skills/warm-cache/SKILL.md", "# Mine")
    box.run(1.5, lessons(1, [*thrice("warm cache"), *thrice("cold start")]))
    assert only(box).files == ("skills/cold-start/SKILL.md",)
    box.write("skills/cold-start/SKILL.md", "# Written meanwhile")
    box.run(1.6)
    assert only(box).state == "withdrawn"


def test_the_semantic_method_finds_lessons_that_share_no_pair(box):
    reworded = [
        "Rotate the signing key before a release",
        "Before a release, the key for signing must be rotated",
        "Key rotation for release signing comes before the release",
    ]
    assert themes(reworded) == []
    box.configure('lessons.method = "semantic"')
    box.run(1.5, lessons(1, [*reworded, *UNRELATED]))
    assert all(lesson in only(box).diff for lesson in reworded)
    assert only(box).runs == 3
