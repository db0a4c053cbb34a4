import pytest

from signalbox.grouping.splitting import split, text_of, unplaced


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
    assert split(text) == {0: "No docs on key rotation", 1: second}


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
    assert split(text) == {0: text}


PARAGRAPH = (
    "The staging certificate had expired before the smoke run began. It was renewed by hand, "
    "which failed twice. The Gradle cache is not shared between runners, so every job starts cold."
)


def test_a_paragraph_is_cut_before_a_new_complaint_and_not_before_a_workaround():
    first, second = PARAGRAPH.split(" The Gradle")
    assert split(PARAGRAPH) == {10: first, 11: f"The Gradle{second}"}


def test_what_a_decision_placed_whole_is_neither_cut_nor_restated():
    assert text_of(PARAGRAPH, 0) == PARAGRAPH
    assert unplaced(PARAGRAPH, {0: PARAGRAPH}, ["One.", "Two."]) == {}
    assert list(unplaced(PARAGRAPH, {10: "placed"}, ["One.", "Two."])) == [11]
    assert unplaced(PARAGRAPH, {}, ["One.", "Two."]) == {100: "One.", 101: "Two."}
