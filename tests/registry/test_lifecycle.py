import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalbox.errors import ForbiddenMoveError, InvalidInputError, StaleViewError
from signalbox.model.entry import Move
from signalbox.registry import files, lifecycle
from tests.support.entries import new_entry
from tests.support.signals import at

# Written out apart from the code's own table: (from, move, to).
ALLOWED = {
    ("detected", "acknowledge", "acknowledged"),
    ("detected", "start", "in-progress"),
    ("acknowledged", "start", "in-progress"),
    ("in-progress", "complete", "verifying"),
    ("in-progress", "abandon", "acknowledged"),
    ("verifying", "verify", "resolved"),
    ("verifying", "relapse", "in-progress"),
    ("detected", "wont-fix", "wont-fix"),
    ("acknowledged", "wont-fix", "wont-fix"),
    ("in-progress", "wont-fix", "wont-fix"),
    ("wont-fix", "reopen", "detected"),
    ("resolved", "reopen", "detected"),
    ("resolved", "recur", "detected"),
}


def moved(entry, *moves, **options):
    for move in moves:
        entry = lifecycle.apply(entry, Move(move), actor="ana", at=at(2), reason="why", **options)
    return entry


@settings(max_examples=200)
@given(st.lists(st.sampled_from([m for m in Move if m is not Move.EDIT]), max_size=40))
def test_no_sequence_of_actions_makes_a_forbidden_move(moves):
    entry, is_final = new_entry(), False
    for move in moves:
        targets = {to for source, by, to in ALLOWED if (source, by) == (entry.status, move)}
        if move is Move.SUPERSEDE or (move is Move.WITHDRAW and entry.version == 1):
            targets = {"resolved"}
        if is_final or not targets:
            with pytest.raises(ForbiddenMoveError):
                moved(entry, move)
            continue
        entry, version = moved(entry, move), entry.version
        assert ({entry.status}, entry.version) == (targets, version + 1)
        is_final = move in (Move.SUPERSEDE, Move.WITHDRAW)
    assert files.read_entry(files.write_entry(entry)).entry == entry


def test_a_refusal_names_the_moves_that_are_allowed():
    with pytest.raises(ForbiddenMoveError, match="Allowed: acknowledge, start, wont-fix"):
        moved(new_entry(), "complete")


def test_a_change_from_a_stale_view_is_refused():
    with pytest.raises(StaleViewError, match="acknowledge by ana"):
        moved(moved(new_entry(), "acknowledge"), "start", seen_version=1)


def test_wont_fix_needs_a_reason():
    with pytest.raises(InvalidInputError, match="reason"):
        lifecycle.apply(new_entry(), Move.WONT_FIX, actor="ana", at=at(2), reason="  ")


def test_a_fix_completed_by_hand_has_no_resolution_type():
    resolution = moved(new_entry(), "start", "complete", "verify").resolution
    assert (resolution.action_completed_at, resolution.resolved_at) == (at(2), at(2))
    assert resolution.resolution_type is None


def test_reopening_clears_the_resolution():
    assert moved(new_entry(), "wont-fix", "reopen").resolution == new_entry().resolution


def test_ids_count_up_within_a_day():
    taken = ["pat-2026-03-02-001", "pat-2026-03-02-999", "pat-2026-03-01-005", "pat-x copy"]
    assert lifecycle.next_entry_id(at(1), taken) == "pat-2026-03-02-1000"
    assert lifecycle.next_entry_id(at(2), taken) == "pat-2026-03-03-001"
