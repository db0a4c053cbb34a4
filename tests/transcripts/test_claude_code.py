from signalbox.transcripts.events import CallStatus
from signalbox.transcripts.reader import parse_transcript
from signalbox.transcripts.skill_runs import skill_uses_of
from tests.support.transcripts import assistant, human, jsonl, ran, typed

CRASH = "Failed with non-blocking status code: sh: /app/notify.sh: Permission denied"


def read(*records):
    return parse_transcript(jsonl(records).splitlines())


def attached(**fields):
    crash = {"type": "hook_non_blocking_error", "hookEvent": "Stop", "stderr": CRASH} | fields
    return {"type": "attachment", "uuid": "attached", "attachment": crash}


def summary(*errors):
    hooks = [{"command": "make report"}, {"command": "$ROOT/notify.sh"}]
    record = {"type": "system", "subtype": "stop_hook_summary", "uuid": "summary"}
    return record | {"hookInfos": hooks, "hookErrors": list(errors)}


def crashes(*records):
    found = read(human("Go"), *records).hook_crashes
    assert {crash.status for crash in found} <= {CallStatus.FAILED}
    return [(crash.call_id, crash.tool, crash.target, crash.output) for crash in found]


def test_a_hooks_crash_is_read_once_from_either_record():
    crash = ("Stop", "$ROOT/notify.sh", "sh: /app/notify.sh: Permission denied")
    assert crashes(attached(command="$ROOT/notify.sh")) == [("attached", *crash)]
    assert crashes(summary(CRASH)) == [("summary", *crash)]
    assert crashes(attached(), summary(CRASH), summary(CRASH)) == [
        ("attached", *crash),
        ("summary", *crash),
    ]


def test_a_crash_is_not_blamed_on_one_of_several_hooks_by_chance():
    assert crashes(summary("Failed to run: timeout")) == [
        ("summary", "Stop", "", "Failed to run: timeout")
    ]


def test_a_stop_hook_that_sends_the_agent_back_to_work_has_not_crashed():
    assert crashes(summary("[$ROOT/notify.sh]: Commit your work", "Keep going")) == []


def test_a_crash_is_no_call_of_the_run_or_of_a_skill():
    transcript = read(typed("review"), attached(), assistant("Done"))
    [use] = skill_uses_of(transcript.events)
    assert (len(transcript.hook_crashes), transcript.calls, use.calls) == (1, [], frozenset())


def test_a_result_before_its_call_or_a_line_written_twice_is_one_call():
    asking, answer = ran("make seed", "It is locked", failed=True)
    for records in ([answer, asking], [asking, answer, asking, answer]):
        [only] = parse_transcript(jsonl(records).splitlines()).calls
        assert (only.target, only.status) == ("make seed", CallStatus.FAILED)
