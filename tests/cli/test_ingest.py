from tests.support.intake import as_lines
from tests.support.signals import execution


def test_json_gives_the_contract_and_an_unrepaired_file_exits_3_again(box):
    path = box.write("in/a.jsonl", as_lines([execution(1, confidence=9)]) + "oops\n")
    rejected = [{"source": f"{path}:2", "reason": "not valid JSON: expected { or ["}]
    message = "self_assessment.confidence must be from 1 to 5, so 9 was not used"
    assert box.json("ingest", path.parent, code=3) == {
        "accepted": 1,
        "duplicate": 0,
        "rejected": rejected,
        "warnings": [{"source": f"{path}:1", "message": message}],
    }
    again = box.json("ingest", path.parent, code=3)
    assert (again["accepted"], again["rejected"]) == (0, rejected)


def test_standard_input_beside_a_file(box):
    signal = execution(1)
    piped = as_lines([signal, execution(2)]).encode("utf-16")
    done = box.cli("ingest", "-", box.write("a.json", signal), stdin=piped)
    assert done.exit_code == 0
    assert done.stdout.startswith("2 new signals, 1 already stored.")


def test_a_last_line_cannot_wait_in_a_pipe(box):
    done = box.cli("ingest", "-", stdin=as_lines([execution(1)]) + '{"run_id": "')
    assert done.exit_code == 3
    assert "Rejected: stdin:2: truncated" in done.stderr


def test_a_missing_path_is_named(box):
    done = box.cli("ingest", "typo.json")
    assert (done.exit_code, done.stderr) == (1, "Error: There is no file or folder at typo.json\n")


def test_an_empty_folder_says_what_was_looked_for(box):
    assert "no .json, .jsonl or .ndjson" in box.cli("ingest", box.path).stderr
