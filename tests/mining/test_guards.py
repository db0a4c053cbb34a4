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
