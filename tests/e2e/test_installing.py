"""Installed away from the checkout, the package holds all that the demo and a scan need."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.transcripts import ran, write_sessions

ROOT = Path(__file__).parents[2]
SHIPPED = ["core", "pages", "sample_signals", ".streamlit"]
TOP_FILES = ["app.py", "pyproject.toml", "README.md", "LICENSE", ".gitignore"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A git repository of the working tree as it stands, with a secret that must not ship."""
    folder = tmp_path / "source"
    for name in SHIPPED:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in TOP_FILES:
        shutil.copy(ROOT / name, folder)
    (folder / ".streamlit/secrets.toml").write_text('key = "private"')
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "-m", "Everything")
    return folder


def wheel_of(source):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    return next(source.glob("dist/*.whl"))


@pytest.mark.parametrize("package", [wheel_of, lambda s: f"git+{s.as_uri()}"], ids=["wheel", "git"])
@pytest.mark.slow
def test_the_demo_and_a_scan_work_from_an_installed_package(source, package, tmp_path, box):
    environment = tmp_path / "environment"
    venv.create(environment)
    [site] = environment.glob("lib/*/site-packages")
    # This borrows the dependencies but not the checkout, whose own .pth file is not followed.
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python, alone = environment / "bin/python", ["--no-deps", "--no-build-isolation", "--no-index"]
    run(python, "-m", "pip", "install", "--ignore-installed", *alone, package(source))
    shutil.rmtree(source)

    demo = tmp_path / "demo"
    run(environment / "bin/signalbox", "demo", "--build-only", demo)
    pages = run(python, "-c", OPEN_THE_DASHBOARD, env=os.environ | {"SIGNALBOX_HOME": str(demo)})
    assert pages.split() == [str(site / "signalbox/bundled/pages/inbox.py"), "Inbox"]
    assert list(demo.glob("registry/pat-*.yaml"))
    assert {"app.py", "config.toml"} <= {path.name for path in site.glob("signalbox/bundled/**/*")}
    assert not list(site.rglob("secrets.toml"))

    stumbles = [ran("npm run lint", 'Missing script: "lint"', failed=True), ran("npm run check")]
    folder = write_sessions(box, stumbles, stumbles, stumbles)
    assert "npm run check" in run(environment / "bin/signalbox", "--home", box.path, "scan", folder)


OPEN_THE_DASHBOARD = """
from signalbox.paths import bundled
from streamlit.testing.v1 import AppTest

page = AppTest.from_file(bundled("pages/inbox.py"), default_timeout=120).run()
assert not page.exception, page.exception
print(bundled("pages/inbox.py"), page.title[0].value)
"""
