"""The files under deploy/, as far as they can be tried with no Docker and no GitHub."""

import os
import re
import subprocess
import sysconfig
import tomllib
from pathlib import Path

import pytest
import yaml

from signalbox.access.sign_in import provider_details
from signalbox.settings import load_settings
from tests.support.box import Box
from tests.support.pages import today
from tests.support.signals import scoring

ROOT = Path(__file__).parents[2]
WORKFLOW = yaml.safe_load((ROOT / "deploy/github-actions.yml").read_text())
STEPS = {step.get("name"): step for step in WORKFLOW["jobs"]["cycle"]["steps"]}
BRANCH = WORKFLOW["env"]["BRANCH"]


def git(folder, *arguments):
    person = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    return subprocess.check_output(["git", "-C", folder, *person, *arguments], text=True).strip()


class Runner:
    """Runs the workflow's own shell steps in a fresh clone, with no token and no GitHub."""

    def __init__(self, origin, folder):
        self.temp, self.checkout = folder, folder / "checkout"
        folder.mkdir()
        git(folder, "clone", "--quiet", "--depth=1", origin.as_uri(), "checkout")

    def step(self, name):
        step = STEPS[name]
        environment = os.environ | WORKFLOW["env"]
        environment |= {k: v for k, v in step.get("env", {}).items() if "${{" not in v}
        environment |= {
            "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary.md"),
        }
        folder = step.get("working-directory", "").replace("${{ runner.temp }}", str(self.temp))
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        return subprocess.run(
            command, cwd=folder or self.checkout, env=environment, capture_output=True, text=True
        )

    def run(self, *names):
        for name in names:
            done = self.step(name)
            assert done.returncode == 0, done.stderr


@pytest.fixture
def origin(tmp_path):
    project = Box(tmp_path / "project")
    project.write("signalbox.toml", 'sources = ["signals"]')
    project.write("signals/runs.json", scoring(today() - 1, [2] * 5))
    project.write("signals/broken.json", "{")
    git(project.path, "init", "--quiet", "--initial-branch=main")
    git(project.path, "add", ".")
    git(project.path, "commit", "--quiet", "--message=Signals")
    git(tmp_path, "clone", "--quiet", "--bare", project.path, "origin.git")
    return tmp_path / "origin.git"


@pytest.mark.slow
def test_the_workflow_keeps_the_registry_on_its_branch_and_raises_nothing_twice(origin, tmp_path):
    main = git(origin, "rev-parse", "main")
    first = Runner(origin, tmp_path / "first")
    first.run("Fetch the registry", "Run a cycle", "Keep the registry")
    [entry, *_] = kept = git(origin, "ls-tree", "-r", "--name-only", BRANCH).split()
    assert [name for name in kept if name.startswith("registry/pat-")] == [entry]
    assert "CRITICAL" in (first.temp / "summary.md").read_text()

    second = Runner(origin, tmp_path / "second")
    second.run("Fetch the registry", "Run a cycle")
    git(tmp_path, "clone", "--quiet", "--branch", BRANCH, origin, "person")
    file = tmp_path / "person" / entry
    file.write_text(re.sub("(?m)^status: detected", "status: acknowledged", file.read_text()))
    git(file.parent, "commit", "--quiet", "--all", "--message=Seen")
    git(file.parent, "push", "--quiet")
    second.run("Keep the registry")

    assert git(origin, "ls-tree", "-r", "--name-only", BRANCH).split() == kept
    assert git(origin, "rev-list", "--count", BRANCH) == "3"
    assert "\nstatus: acknowledged" in git(origin, "show", f"{BRANCH}:{entry}")
    assert git(origin, "rev-parse", "main") == main


def test_the_workflow_stops_when_it_cannot_tell_whether_there_is_a_registry(origin, tmp_path):
    runner = Runner(origin, tmp_path / "runner")
    origin.rename(tmp_path / "away")
    assert runner.step("Fetch the registry").returncode != 0


def test_the_compose_file_sets_all_that_a_server_needs(box, monkeypatch):
    example = re.findall(r"(?m)^(\w+)=$", (ROOT / "deploy/example.env").read_text())
    given = dict.fromkeys(example, "") | {
        "DOMAIN": "signalbox.example.com",
        "POSTGRES_PASSWORD": "p@ss/word",
        "SIGNALBOX_SIGN_IN__ISSUER": "https://id.example.com",
        "SIGNALBOX_SIGN_IN__CLIENT_ID": "id",
        "SIGNALBOX_SIGN_IN__CLIENT_SECRET": "secret",
        "SIGNALBOX_SIGN_IN__COOKIE_SECRET": "c" * 32,
        "SIGNALBOX_SIGN_IN__ADMINS": "kim@example.com",
    }
    assert set(given) == set(example)
    home = box.home
    service = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]["server-2"]
    for name, value in (given | service["environment"]).items():
        monkeypatch.setenv(name, re.sub(r"\$\{(\w+):\?.*?}", lambda m: given[m[1]], value))
    settings = load_settings(box.path)
    assert settings.database_url.startswith("postgresql://")
    details = provider_details(type(home)(home.path, settings, home.store), settings.sign_in)
    assert details["redirect_uri"] == "https://signalbox.example.com/oauth2callback"


def test_the_image_is_given_all_that_the_package_is_built_from():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    bundled = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    let_in = re.findall(r"(?m)^!(.+)", (ROOT / ".dockerignore").read_text())
    assert {*bundled, project["project"]["readme"]} <= set(let_in)
    assert all((ROOT / name).exists() for name in let_in)
