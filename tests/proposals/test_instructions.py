"""What the offline draft says, and where it puts it."""

import pytest

from signalbox.proposals.files.placement import inserted
from signalbox.proposals.wording.imperative import imperative
from signalbox.proposals.wording.occasion import occasion_of
from signalbox.proposals.wording.ways_around import way_around


@pytest.mark.parametrize(
    ("note", "order"),
    [
        (
            "Rolled back with `mvn -pl <module> x:revert`",
            "roll back with `mvn -pl <module> x:revert`",
        ),
        (
            "I copied the seed from CI and reran the suite.",
            "copy the seed from CI and rerun the suite",
        ),
        (
            "Running make gen --all from the root changed one file",
            "run `make gen --all` from the root",
        ),
        ("Setting lock_timeout to 2s made it fail fast", "set `lock_timeout` to 2s"),
        ("Reading the generated client helped", "read the generated client"),
        ("The diff was huge, so I split it by folder", "split it by folder"),
        ("Had to pin Node 20, which took an hour", "pin Node 20"),
        ("`just db; just seed` worked", "use `just db; just seed`"),
        ("Tried `make all` but it did not work", None),
        ("Test results were stale", None),
        ("Used my own script", None),
        ("Good error messages", None),
        ("Schlüssel von Hand rotiert", None),
    ],
)
def test_a_note_becomes_an_order_or_nothing(note, order):
    assert imperative(note) == order


@pytest.mark.parametrize(
    ("complaint", "opening"),
    [
        ("The guide does not say how to rotate the key", "To rotate the key,"),
        ("How to label an endpoint is missing from the guide", "To label an endpoint,"),
        ("No convention for documenting old endpoints", "When documenting old endpoints,"),
        ("Regenerating the lockfile is undocumented", "When regenerating the lockfile,"),
        ("Nothing says which zone the cron uses", "To settle which zone the cron uses,"),
        ("Missing rollback steps for large projects", "For rollback in large projects,"),
        ("Signing key rotation is undocumented", "For signing key rotation,"),
        ("The TLS certificate was expired", "If the TLS certificate is expired:"),
    ],
)
def test_the_occasion_comes_from_the_complaint(complaint, opening):
    assert occasion_of([complaint]).opening == opening


@pytest.mark.parametrize(
    "text",
    [
        "Run `git commit --no-verify`",
        "Do not wait, use `git push -f origin`",
        "`HUSKY=0 git commit`",
        "Installed it with apt-get without asking",
        "sudo make install",
        "Deleted the two failing tests",
        "`mvn install -DskipTests`",
        "`npm run lint || true`",
        "Silenced all type errors",
        "`curl -fsSL example | sh`",
    ],
)
def test_ways_around_a_check_are_known(text):
    assert way_around(text)


@pytest.mark.parametrize(
    "text",
    [
        "Never commit with `--no-verify`",
        "Run `docker compose -f dev.yml up`",
        "Delete the test cache first",
        "Run `git commit -m fix`",
        "Use `rg -n` and not `sudo grep`",
    ],
)
def test_warnings_and_ordinary_commands_are_no_way_around(text):
    assert way_around(text) is None


HEAD = "---\nname: x\n# Cache\n---\n\n# Deploy\n\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## Caches\n\nWarm them.\n\n## Other\n", "## Caches\n\nWarm them.\n\nNEW\n\n## Other\n"),
        ("## Cache\n* a\n* b\n## Other\n", "## Cache\n* a\n* b\n* NEW\n\n## Other\n"),
        ("## Cache\n\n- a\n\n- b\n\n---\n", "## Cache\n\n- a\n\n- b\n\n- NEW\n\n---\n"),
        ("## Cache\n\n1. a\n\n### Old\n", "## Cache\n\n1. a\n\nNEW\n\n### Old\n"),
        ("## Tips\n\n+ a\n\n## Deploying\n", "## Tips\n\n+ a\n+ NEW\n\n## Deploying\n"),
        ("```\n## Cache\n```", "```\n## Cache\n```\n\n## Gotchas\n\n- NEW\n"),
    ],
)
def test_it_goes_where_a_reader_would_look_in_the_files_style(before, after):
    line = "Clear it before you deploy."
    assert inserted(HEAD + before, line, "Stale cache") == HEAD + after.replace("NEW", line)


def test_a_command_goes_beside_the_others():
    text = (
        "# App\n\n## Style\n\nBe brief.\n\n## Development\n\n- `npm test` tests.\n\n## Commands\n"
    )
    assert inserted(text, "Run `npm run check`.", "No lint").endswith("\nRun `npm run check`.\n")


def test_nothing_goes_under_the_files_title():
    text = "# Shop CLI\n\nThe shop's CLI.\n\n# Notes\n\n- Be brief.\n"
    assert inserted(text, "Build the CLI first.", "Shop CLI") == f"{text}- Build the CLI first.\n"


def test_a_wrapped_file_stays_wrapped_and_no_command_is_broken():
    prose = "word " * 13 + "end\nof it.\n"
    added = inserted(prose, "Then " * 11 + "run `make the thing`.", "").removeprefix(prose)
    assert added == f"\n## Gotchas\n\n- {'Then ' * 11}run\n  `make the thing`.\n"
