import pytest

from tests.support.git_repository import Git
from tests.support.signals import at
from tests.support.transcripts import found_in, ran, write_sessions

DENIED = "PreToolUse:Bash hook error: [./guard.sh]: Direct pushes with `git push` are not allowed."


def denied(command):
    asking, answer = ran(command, DENIED, failed=True)
    answer["message"]["content"][0]["content"] = DENIED
    return [asking, answer]


def test_each_thing_that_a_guard_denies_is_one_problem_whatever_surrounds_it():
    commands = ("git push", "npm test && git push origin main")
    first, second = (found_in(denied(command))[0] for command in commands)
    assert (first.kind, first.fingerprint) == ("guard", second.fingerprint)


def test_a_guard_is_asked_about_and_never_advised_against(box):
    box.write("AGENTS.md", "# Shop\n")
    box.write(".claude/settings.json", {"hooks": {"PreToolUse": []}})
    calls = [denied("git push"), ran("git -c core.hooksPath=/dev/null push")]
    [pattern] = box.json("scan", write_sessions(box, *[calls] * 3))["patterns"]
    assert (pattern["worked"], pattern["remedy"]) == (None, None)
    assert "hooksPath" in pattern["bypass"]
    [question] = box.json("proposals", "list")
    assert (question["diff"], "The guard is meant" in question["body"]) == ("", True)


@pytest.mark.parametrize(("hook", "drafts"), [("deny 'git push'", 1), ("deny 'rm'", 0)])
def test_a_guard_is_the_teams_when_one_of_its_shared_hooks_names_the_call(box, hook, drafts):
    git = Git(box.path)
    git("init", "-b", "main")
    git.commit({"AGENTS.md": "# Shop\n", ".claude/hooks/guard.sh": hook}, at=at(-9))
    folder = write_sessions(box, *[[denied("git push")]] * 3)
    for path in folder.iterdir():
        path.write_text(path.read_text().replace('"/app"', '"/home/ada/shop"'))
    box.json("scan", folder)
    assert len(box.json("proposals", "list")) == drafts
