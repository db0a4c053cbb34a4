import pytest

from signalbox.grouping.parts import split


@pytest.mark.parametrize(
    ("text", "second"),
    [
        (
            "No docs on key rotation; the Redis password has expired",
            "the Redis password has expired",
        ),
        ("No docs on key rotation; also, Redis needs a VPN", "Redis needs a VPN"),
    ],
)
def test_two_complaints_are_two_problems(text, second):
    assert split(text) == ["No docs on key rotation", second]


@pytest.mark.parametrize(
    "text",
    [
        "Gradle ran out of heap; passed -Xmx4g so the compiler would not crash",
        "Docker is down; could not start Postgres",
        "Docker is down; the Docker socket is missing",
        "Key rotation has no runbook; I did not want to page anyone",
        "Docker is down (port closed; Redis unreachable)",
        "Docker is down; nothing worked",
        "for(;;) never ends",
        "Docker is down; ",
    ],
)
def test_a_workaround_a_consequence_or_a_detail_stays_with_its_problem(text):
    assert split(text) == [text]
