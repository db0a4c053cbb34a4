import pytest

from signalbox.agent.keyword_search import match_keywords
from signalbox.errors import InvalidInputError, NotAllowedError, NotFoundError
from signalbox.model.actor import SIGNALBOX, Actor, Role
from signalbox.model.entry import Move
from signalbox.model.recall import Note
from signalbox.recall import actions
from signalbox.recall.known import known_problems
from signalbox.recall.search import list_notebooks, search
from signalbox.registry import writes
from signalbox.scan.indexing import finish_indexing
from signalbox.store import items
from tests.support.box import TESTER
from tests.support.signals import KEY_ROTATION, UNRELATED, execution, outcome
from tests.support.transcripts import register


def add(home, *texts, notebook="notes", workspace=None):
    notes = [Note(text=text) for text in texts]
    return actions.add_notes(home, notebook, notes, actor=TESTER, workspace=workspace)


def found(home, query, **options):
    return [hit.text for hit in search(home, query, **options)]


def test_search_finds_by_meaning_and_by_exact_words(any_home):
    add(any_home, "The physician prescribed antibiotics", "See src/qzx_loader.py", *UNRELATED)
    assert found(any_home, "doctor medicine")[0] == "The physician prescribed antibiotics"
    [best, *_] = search(any_home, "qzx loaders")
    assert (best.text, best.notebook_id, best.source) == (
        "See src/qzx_loader.py",
        "notes",
        "tester",
    )
    assert best.relevant


def test_a_workspace_sees_the_patterns_and_nothing_of_another(any_home):
    add(any_home, "Signing keys live in the vault", workspace="one")
    add(any_home, "Lunch is at noon", workspace="One")
    register(any_home, KEY_ROTATION[0])
    assert found(any_home, "signing keys vault", workspace="One") == [KEY_ROTATION[0]]
    assert len(found(any_home, "signing keys vault", workspace="one")) == 2


def test_any_text_is_a_query(any_home):
    add(any_home, "Don't deploy a/b tests on Fridays")
    for odd in [
        '"',
        "NOT",
        "a/b*",
        "x AND (",
        "scope:w0",
        "'; --",
        "%s ?",
        "\0\ud83d",
        "!:*&|",
        "鍵",
    ]:
        assert found(any_home, f"{odd} deploy {odd}") == ["Don't deploy a/b tests on Fridays"]
    assert found(any_home, " ") == []


def test_an_old_item_gets_credit_for_words_too_common_to_list(any_home):
    add(any_home, "Kafka builds are failing", *(f"Build {number} failed" for number in range(4)))
    with any_home.store.read() as db:
        matches = match_keywords(items.reader(db), ["home"], "kafka build fails", depth=2)
    assert [item.text for item in matches.items if item.number in matches.relevant] == [
        "Kafka builds are failing"
    ]


def test_without_a_model_words_still_find_and_vectors_follow_later(any_box):
    add(any_box.home, "The physician prescribed antibiotics")
    any_box.configure('[grouping]\nmodel = "./missing"')
    [warning] = add(any_box.home, "The surgeon is away").warnings
    assert "keywords alone" in warning
    assert (len(found(any_box.home, "surgeons")), found(any_box.home, "doctor")) == (1, [])
    any_box.configure("")
    finish_indexing(any_box.home)
    assert len(found(any_box.home, "doctor")) == 2


def test_adding_a_document_again_replaces_it(any_home):
    def add_document(text):
        added = actions.add_file(any_home, "docs", "a.md", text.encode(), actor=TESTER)
        return added.added, added.duplicate, added.removed

    assert add_document("# A\nKept\n# B\nPort 8080") == (2, 0, 0)
    assert add_document("# A\nKept\n# B\nAny address") == (1, 1, 1)
    assert "B\n\nPort 8080" not in found(any_home, "8080")


def test_secrets_are_masked_and_repeats_dropped(home):
    add(home, "The token is ghp_" + "a1B2" * 9)
    assert add(home, "The token is ghp_" + "c3D4" * 9).duplicate == 1
    assert found(home, "token") == ["The token is [secret]"]


def test_removing_is_limited_to_the_workspace_and_the_role(any_home):
    add(any_home, "Lunch is at noon", "Tea is at four")
    item_id = search(any_home, "lunch")[0].item_id
    with pytest.raises(NotFoundError):
        actions.remove_items(any_home, [item_id], actor=TESTER, workspace="other")
    with pytest.raises(NotAllowedError):
        actions.remove_items(any_home, [item_id], actor=Actor("guest", Role.VIEWER))
    actions.remove_items(any_home, [item_id], actor=TESTER)
    assert list_notebooks(any_home)[-1].items == 1
    actions.remove_notebook(any_home, "notes", actor=TESTER)
    assert (found(any_home, "tea"), len(list_notebooks(any_home))) == ([], 2)


@pytest.mark.parametrize("name", ["patterns", "session_history", " ", "a\nb"])
def test_notes_need_a_topic_notebook(home, name):
    with pytest.raises(InvalidInputError):
        add(home, "A note", notebook=name)


def test_a_known_problem_comes_with_its_status_and_the_best_rated_workaround(any_box):
    ways = ["Deleted the key", "Copied the steps from the vault wiki", "Guessed"]
    runs = [
        execution(0, run_id=f"r{n}", tsg_gap=KEY_ROTATION[n], improvisation=ways[n])
        for n in range(3)
    ]
    any_box.run(1, [*runs, outcome(0.1, "r0", 1), outcome(0.1, "r1", 5)])
    any_box.move("acknowledge", 1)
    [problem] = known_problems(any_box.home, "how do I rotate signing keys?")
    assert (problem.entry_id, problem.status) == (any_box.entry().entry_id, "acknowledged")
    assert (problem.workaround, problem.validated) == (ways[1], True)
    assert known_problems(any_box.home, "the printer is out of paper") == []


def test_a_withdrawn_entry_is_no_longer_known(box):

    entry = register(box.home, KEY_ROTATION[0])
    assert known_problems(box.home, "runbook")
    with box.home.store.write() as db:
        writes.change(
            box.home,
            db,
            entry,
            Move.WITHDRAW,
            actor=SIGNALBOX,
            at=entry.detected_at,
            reason="Mixed",
        )
    assert known_problems(box.home, "runbook") == found(box.home, "runbook") == []
