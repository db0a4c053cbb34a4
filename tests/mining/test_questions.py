import json
import re

from tests.support.transcripts import ran, told, write_sessions

NO_DATABASE = [
    "Error: the ledger database refused the login",
    "Error: no ledger database is running",
]


def ask(box):
    return box.json("judge", "questions", "--kind", "transcripts")


def ids(question, containing=""):
    lines = [json.loads(line) for line in question["prompt"].splitlines() if line.startswith('{"')]
    messages = [
        i
        for line in lines
        for i, said in line.items()
        if re.fullmatch(r"m\d+", i) and containing in said
    ]
    return messages or [
        line["id"] for line in lines if "id" in line and containing in json.dumps(line)
    ]


def answer(box, question, *problems, ordinary=(), code=0):
    said = {"question_id": question["question_id"], "problems": problems, "ordinary": ordinary}
    return box.json("judge", "answers", box.write("answers.json", [said]), code=code)


def scanned(box, *sessions):
    box.write("AGENTS.md", "# Shop\n")
    folder = write_sessions(box, *sessions)
    box.json("scan", folder)
    return folder


def failing_with(*outputs):
    return [[ran("./ledger up", output, failed=True)] for output in outputs]


def test_a_wish_in_different_words_is_raised_with_the_models_fix(any_box):
    wishes = ["where are the tests?", "can you cover that with a test", "tests please", "rename it"]
    folder = scanned(any_box, *map(told, wishes))
    assert any_box.json("judge", "questions") == []
    [reading] = ask(any_box)
    first, *rest = ids(reading, "test")
    answer(
        any_box,
        reading,
        {"ids": [first], "summary": "Add tests"},
        {"ids": rest, "summary": "Cover it"},
    )
    [joining] = ask(any_box)
    joined = {
        "ids": ids(joining),
        "summary": "People ask for tests",
        "fix": "Add tests with each change.",
    }
    answer(any_box, joining, joined)
    [pattern] = any_box.json("scan", folder)["patterns"]
    assert (pattern["summary"], pattern["count"], ask(any_box)) == ("People ask for tests", 3, [])
    assert "Add tests with each change." in any_box.json("proposals", "list")[0]["diff"]


def test_two_entries_with_one_cause_become_one(box):
    folder = scanned(box, *failing_with(*NO_DATABASE * 3))
    [question] = ask(box)
    answer(
        box, question, {"ids": ids(question), "summary": "No ledger", "fix": "Use sudo ./ledger up"}
    )
    [pattern] = box.json("scan", folder)["patterns"]
    assert (pattern["summary"], pattern["count"], pattern["remedy"]) == ("No ledger", 6, None)
    assert sorted(entry.is_retired for entry in box.entries()) == [False, True]


def test_ordinary_work_is_withdrawn_unless_a_person_has_acted(box):
    folder = scanned(box, *failing_with(*NO_DATABASE * 3))
    kept, dropped = box.entries()
    box.json("registry", "acknowledge", kept.entry_id)
    [question] = ask(box)
    assert answer(box, question, ordinary=ids(question))["accepted"] == 1
    raised = [p["entry_id"] for p in box.json("scan", folder)["patterns"]]
    assert raised == [kept.entry_id]
    assert dropped.group_id in box.cli("groups", "review").stdout
    assert (
        box.json("registry", "show", dropped.entry_id)["resolution"]["resolution_type"]
        == "withdrawn"
    )


def test_two_lint_rules_are_not_joined(box):
    folder = scanned(box, *failing_with(*["a.py:1:8: F401 unused\na.py:2:1: E501 too long"] * 3))
    [question] = ask(box)
    answer(box, question, {"ids": ids(question), "summary": "Lint fails"})
    assert len(box.json("scan", folder)["patterns"]) == 2


def test_an_answer_may_cite_only_what_was_shown(box):
    scanned(box, *failing_with(*NO_DATABASE))
    [question] = ask(box)
    [refused] = answer(box, question, {"ids": ["g1", "g9"], "summary": "X"}, code=3)["rejected"]
    assert "not shown" in refused["reason"]
    assert ask(box) == [question]
