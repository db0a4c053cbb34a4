import pytest

from tests.support.git_repository import Git
from tests.support.github import FakeGitHub
from tests.support.proposals import PATH, SKILL


@pytest.fixture
def git(box):
    """The home as a git repository that holds one skill."""
    return Git.init(box.path, {PATH: SKILL})


@pytest.fixture
def github(box, tmp_path):
    """A GitHub that holds one skill, and a home that publishes there."""
    with FakeGitHub(Git.init(tmp_path / "github", {PATH: SKILL})) as fake:
        box.configure(fake.toml())
        yield fake
