from tests.support.signals import escalation, execution, outcome


def test_signals_are_listed_in_canonical_form_newest_first(box):
    box.send([execution(1, run_id="a", tsg_gap="No docs"), outcome(2, "a", 0)])
    box.send([execution(0) | {"run_id": None}])
    rating, work, nameless = box.json("signals", "list")
    assert (rating["quality_rating"], rating["skill_used"]) == (0, "deploy")
    assert (work["patterns"], work["timestamp"]) == (
        {"tsg_gap": ["No docs"]},
        "2026-03-02T00:00:00Z",
    )
    assert nameless["run_id"] is None
    assert box.json("signals", "list", "--type", "Outcome") == [rating]
    assert box.json("signals", "list", "--limit", 2) == [rating, work]
    assert "--limit" in box.cli("signals", "list", "--limit", 2).stdout


def test_an_empty_home_says_what_to_do(box):
    assert box.json("signals", "list") == box.json("escalations", "list") == []
    assert "signalbox ingest" in box.cli("signals", "list").stdout


def test_the_id_that_is_listed_can_be_answered_and_waited_for(box):
    box.send([escalation(1, run_id="a", reason="\x1b[31m[bold]Which plan?", attempted=["Asked"])])
    listed = box.cli("escalations", "list").stdout
    assert "[bold]Which plan?" in listed
    assert "\x1b" not in listed
    shown_id = listed.splitlines()[2].split()[0]
    assert "Tried: Asked" in box.cli("escalations", "show", shown_id).stdout

    assert box.cli("escalations", "wait", "a", "--timeout", 0).exit_code == 1
    assert box.cli("escalations", "answer", shown_id, "-", stdin="Plan B\n").exit_code == 0
    assert box.cli("escalations", "wait", "a").stdout == "Plan B\n"
    again = box.cli("escalations", "answer", "a", "Plan C")
    assert again.exit_code == 1
    assert "already answered" in again.stderr


def test_claim_snooze_and_resolve(box):
    box.send([escalation(1, run_id="a"), escalation(2, run_id="b")])
    assert box.json("escalations", "claim", "a")[0]["claimed_by"]
    box.json("escalations", "snooze", "b", "--for", "2h")
    assert [e["run_id"] for e in box.json("escalations", "list")] == ["a"]
    assert [e["run_id"] for e in box.json("escalations", "list", "--snoozed")] == ["b"]
    box.json("escalations", "resolve", "a", "b")
    assert [e["state"] for e in box.json("escalations", "list", "--closed")] == ["resolved"] * 2
    assert "without an answer" in box.cli("escalations", "wait", "a").stdout


def test_waiting_for_a_run_prints_every_answer_with_its_question(box):
    asked = {"Which region?": "eu-west-1", "Which size?": "m5.large"}
    box.send([escalation(n, run_id="a", reason=reason) for n, reason in enumerate(asked)])
    for waiting in box.json("escalations", "list"):
        box.json("escalations", "answer", waiting["signal_id"], asked[waiting["cause"]])
    printed = box.json("escalations", "wait", "a")
    assert printed["answer"] == "m5.large"
    assert [(a["question"], a["answer"]) for a in printed["answers"]] == list(asked.items())
    assert "Which region?\nAnswer: eu-west-1" in box.cli("escalations", "wait", "a").stdout
    assert {bool(e["delivered_at"]) for e in box.json("escalations", "list", "--closed")} == {True}


def test_a_call_that_is_only_on_a_desk_can_be_answered_and_masking_is_told(box):
    box.write("desks/builder/.signals/one.json", escalation(1, run_id="a"))
    answered = box.cli("escalations", "answer", "a", "Use ghp_" + "a1B2" * 9)
    assert (answered.exit_code, "The agent gets: Use [secret]" in answered.stderr) == (0, True)


def test_waiting_says_which_question_is_answered_and_which_is_still_open(box):
    box.send([escalation(n, run_id="a", reason=ask) for n, ask in enumerate(["Drop?", "Typo?"])])
    drop, typo = (waiting["signal_id"] for waiting in box.json("escalations", "list"))
    box.json("escalations", "answer", typo, "Yes")
    printed = box.cli("escalations", "wait", "a").stdout
    assert "Asked: Typo?\nAnswer: Yes" in printed
    assert "Asked: Drop?\nNot answered yet" in printed
    assert f"wait {drop[:12]}" in printed
    still_open = box.json("escalations", "wait", "a")["open_questions"]
    assert still_open == [{"signal_id": drop, "question": "Drop?"}]


def test_every_action_finds_a_call_that_is_only_on_a_desk(box):
    for command in ("claim", "snooze", "resolve"):
        box.write(f"desks/builder/.signals/{command}.json", escalation(1, run_id=command))
        assert [e["run_id"] for e in box.json("escalations", command, command)] == [command]
