from signalbox.store import notebooks


def sizes(box):
    listed = box.json("notebooks", "list")
    return {n["notebook_id"]: n["items"] for n in listed if n["kind"] == "topic"}


def test_a_name_in_any_letter_case_means_one_notebook(box):
    for name, note in (("Deploys", "On Mondays"), ("deploys", "Never on Fridays")):
        assert box.json("notebooks", "note", name, note)["notebook_id"] == "Deploys"
    assert sizes(box) == {"Deploys": 2}
    assert "fills itself" in box.cli("notebooks", "note", "Patterns", "Mine").stderr
    box.json("notebooks", "remove", "DEPLOYS")
    assert sizes(box) == {}


def test_two_stored_notebooks_that_differ_in_case_each_keep_their_notes(box):
    workspace = box.json("notebooks", "note", "Deploys", "On Mondays")["workspace"]
    with box.home.store.write() as db:
        notebooks.create(db, workspace, "deploys", "Deploys")
    box.json("notebooks", "note", "deploys", "Never on Fridays")
    assert sizes(box) == {"Deploys": 1, "deploys": 1}
    box.json("notebooks", "remove", "deploys")
    assert sizes(box) == {"Deploys": 1}
