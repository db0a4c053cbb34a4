import socket

from signalbox.agent import spool
from signalbox.agent.write_signal import forward
from tests.support.judging import passing_check
from tests.support.llm import FakeModel
from tests.support.pages import register
from tests.support.signals import scoring


def doctor(box, *options, code=0):
    return {check["name"]: check for check in box.json("doctor", *options, code=code)["checks"]}


def having(checks, status):
    return {name for name, check in checks.items() if check["status"] == status}


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_a_new_home_is_healthy(any_box):
    checks = doctor(any_box)
    working = {"settings", "store", "cycles", "registry", "model", "transcripts"}
    assert having(checks, "ok") == working
    assert having(checks, "off") == {"github", "judge", "hooks", "forwarding", "notifications"}


def test_broken_settings_are_named_and_the_hooks_still_checked(box):
    box.configure('windw = "7d"')
    checks = doctor(box, code=1)
    assert having(checks, "failed") == {"settings"}
    assert "Did you mean `window`" in checks["settings"]["detail"]
    assert checks["hooks"]["status"] == "off"


def test_a_damaged_store_says_how_to_restore_and_the_rest_is_checked(box):
    box.write(".signalbox/signalbox.db", b"rubbish" * 999)
    checks = doctor(box, code=1)
    assert having(checks, "failed") == {"store"}
    assert "signalbox restore" in checks["store"]["advice"]
    assert checks["model"]["status"] == "ok"


def test_damage_deep_in_the_file_is_found(box):
    box.send(scoring(1, [4] * 300))
    box.close()
    with open(box.path / ".signalbox/signalbox.db", "r+b") as file:
        file.seek(-8192, 2)
        file.write(b"\xff" * 8192)
    assert "damaged" in doctor(box, "--offline", code=1)["store"]["detail"]


def test_a_database_that_is_down_shows_no_password(box):
    box.configure(f'database_url = "postgresql://kim:plum-orchard@127.0.0.1:{closed_port()}/db"')
    done = box.cli("doctor", "--offline")
    assert (done.exit_code, done.stderr.strip()) == (1, "Failed: store.")
    assert "plum-orchard" not in done.output


def test_the_judge_is_asked_a_question(box):
    replies = iter([passing_check, lambda prompt: "I would rather not"])
    with FakeModel(lambda prompt: next(replies, str)(prompt)) as model:
        box.configure(model.toml)
        assert doctor(box)["judge"]["status"] == "ok"
        assert doctor(box, "--offline")["judge"]["status"] == "skipped"
        assert doctor(box, code=1)["judge"]["status"] == "failed"


def test_a_missing_model_and_a_repository_out_of_reach_fail(box, webhook):
    box.configure(
        '[grouping]\nmodel = "./nowhere"\n'
        f'[github]\nrepository = "a/b"\ntoken = "t"\napi_url = "http://{webhook.place}"'
    )
    webhook.status = 401
    assert having(doctor(box, code=1), "failed") == {"model", "github"}


def test_hooks_that_failed_or_are_gone(box):
    hook = {"hooks": [{"type": "command", "command": f"'{box.path}/old env/signalbox-hook'"}]}
    box.write(".claude/settings.json", {"hooks": {"Stop": [hook]}})
    assert "old env/signalbox-hook" in doctor(box, "--offline", code=1)["hooks"]["detail"]
    box.write("old env/signalbox-hook", "").chmod(0o755)
    assert doctor(box, "--offline")["hooks"]["status"] == "ok"
    spool.log_failure(str(box.home.state_folder), "Stop", "The disk is full")
    assert "The disk is full" in doctor(box, "--offline")["hooks"]["detail"]


def test_each_agent_that_the_project_uses_is_checked(box):
    box.json("init", "--yes", "--agent", "claude", "--agent", "copilot")
    assert "Claude Code and Copilot CLI" in doctor(box, "--offline")["hooks"]["detail"]
    box.write(".codex/config.toml", "")
    unwired = doctor(box, "--offline")["hooks"]
    assert (unwired["status"], "--agent codex" in unwired["advice"]) == ("warning", True)
    box.write(".github/hooks/signalbox.json", {"hooks": {"Stop": [{"bash": "/x/signalbox-hook"}]}})
    assert "signalbox.json runs /x/" in doctor(box, "--offline", code=1)["hooks"]["detail"]


def test_a_registry_file_with_conflict_marks_fails(box):
    name = f"registry/{register(box, 'Anything').entry_id}.yaml"
    box.write(name, "<<<<<<< HEAD\n" + (box.path / name).read_text())
    assert "registry sync" in doctor(box, "--offline", code=1)["registry"]["advice"]


def test_what_waits_is_a_warning(box):
    box.configure(f'sources = ["gone"]\n[remote]\nurl = "http://127.0.0.1:{closed_port()}"')
    forward(box.path, "signals", [{}])
    box.send(scoring(1, [4]))
    assert having(doctor(box, "--offline"), "warning") == {"settings", "cycles", "forwarding"}


def test_a_test_notification_goes_only_when_asked_for(box, webhook):
    box.configure(f'[notifications]\nurls = "{webhook.url}"')
    assert doctor(box, "--offline")["notifications"]["status"] == "ok"
    assert webhook.titles == []
    doctor(box, "--offline", "--notify")
    assert webhook.titles == ["Signalbox: a test"]
