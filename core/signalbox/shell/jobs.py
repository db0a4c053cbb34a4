"""What a command is for, as far as its words tell."""

import re

from signalbox.shell.steps import Step

_JOBS = {
    "lint": "lint check eslint biome oxlint ruff flake8 pylint clippy vet rubocop",
    "check types": "typecheck types type tsc check mypy pyright",
    "test": "test tests jest vitest pytest mocha rspec",
    "format": "format fmt prettier black gofmt rustfmt",
    "build": "build compile bundle",
    "serve": "dev start serve",
}
_JOBS_BY_WORD = {
    word: {job for job, its in _JOBS.items() if word in its.split()}
    for word in " ".join(_JOBS.values()).split()
}
_PREPARES = frozenset(
    """
    install ci sync build generate codegen trust tidy login setup init up
    """.split()
)
_WRITES = frozenset(["--write", "--fix", "--apply", "-w"])
_LOOKS = frozenset(
    """
    ls cat which type command find grep rg head tail sed jq man whereis
    """.split()
)
_HANDLES_FILES = frozenset("rm rmdir mv cp ln git chmod chown touch mkdir wc kill pkill".split())
_DESTROYS = frozenset(
    """
    delete remove rm destroy drop purge prune reset uninstall close merge force hard
    """.split()
)


def jobs_of(text: str) -> set[str]:
    return {job for word in re.split(r"[\s:_-]", text) for job in _JOBS_BY_WORD.get(word, ())}


def is_preparation(step: Step, *but: str) -> bool:
    """Whether it installs, builds or sets up what other commands need."""
    return bool(_PREPARES.difference(but).intersection(step.form.split()[1:]))


def is_a_fixer(step: Step) -> bool:
    words = set(re.split(r"[\s:]", step.form))
    formats = bool({"format", "fmt", "fix", "black"} & words) and "check" not in words
    return bool(step.flags & _WRITES and jobs_of(step.text)) or (
        formats and "--check" not in step.flags
    )


def is_a_lookup(step: Step) -> bool:
    """Whether it only finds out what there is."""
    asks = bool(step.flags & {"--help", "-h", "--version", "--list"}) or "help" in step.form.split()
    only_shows = step.form.endswith((" view", " status", " checks"))
    return asks or only_shows or step.program in _LOOKS


def only_handles_files(step: Step) -> bool:
    """Such as `rm -rf build`, which names a job and does not do it."""
    return step.program in _HANDLES_FILES


def destroys_more(step: Step, than: Step) -> bool:
    """Whether it asks for something that cannot be undone, which the other did not."""

    def harms(one: Step) -> frozenset[str]:
        return _DESTROYS.intersection(re.split(r"[\s:-]", " ".join([one.form, *one.flags])))

    return bool(harms(step)) and not harms(than)
