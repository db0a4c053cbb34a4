import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from signalbox.cli.app import app
from tests.support.signals import KEY_ROTATION, at, noting

ENTRY = "pat-2026-03-03-001"


@pytest.fixture
def inbox(box):
    return box.write("inbox/signals.json", noting(1, KEY_ROTATION[:3])).parent


def test_a_person_can_follow_the_loop_in_the_terminal(box, inbox):
    assert f"[MEDIUM {ENTRY}]" in box.cli("run", inbox, "--as-of", at(2)).stdout
    assert "detected" in box.cli("registry", "list").stdout
    assert "Next: signalbox registry complete" in box.cli("registry", "start", ENTRY).stdout
    box.cli("registry", "edit", ENTRY, "--owner", "[bold]platform\x1b[2J")
    shown = box.cli("registry", "show", ENTRY).stdout
    assert "[bold]platform" in shown
    assert "\x1b" not in shown
    assert box.cli("report", "--format", "markdown").stdout.startswith("# Signalbox: cycle report")
    assert "dropped" in box.cli("replay", "--threshold", "tsg_gap=4", "--as-of", at(2)).stdout


def test_a_bad_file_fails_run_once_and_stays_in_reports(box, inbox):
    box.write("inbox/broken.json", "{")
    box.json("run", inbox, "--as-of", at(2), code=3)
    assert "broken.json" in box.json("run", inbox, "--as-of", at(3))["rejected"][0]["source"]


def test_configured_sources_are_read_and_a_missing_one_is_named(box, inbox):
    box.configure('sources = ["inbox", "gone"]')
    report = box.json("run", "--as-of", at(2))
    assert report["ingest"]["accepted"] == 3
    assert "gone does not exist" in report["warnings"][0]


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["run", "--as-of", "03/04/2026"], 2, "ISO 8601"),
        (["run", "--window", "soon"], 2, "duration"),
        (["run", "nowhere"], 1, "no file or folder"),
        (["registry", "show", "pat-1"], 1, "No entry"),
        (["replay", "--threshold", "what_worked=2"], 1, "cannot be tried"),
    ],
)
def test_a_refusal_goes_to_standard_error(box, arguments, code, cause):
    done = box.cli(*arguments, "--json")
    assert (done.exit_code, done.stdout) == (code, "")
    assert cause in done.stderr


def test_home_may_follow_the_command(box, inbox):
    box.cli("run", inbox, "--as-of", at(2))
    done = CliRunner().invoke(app, ["registry", "list", "--home", str(box.path), "--json"])
    assert [entry["entry_id"] for entry in json.loads(done.stdout)] == [ENTRY]


def test_the_command_line_starts_without_heavy_imports():
    script = "import sys, signalbox.cli.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "typer" in loaded.split()
    assert not {"sqlalchemy", "pydantic", "numpy", "streamlit"} & set(loaded.split())
