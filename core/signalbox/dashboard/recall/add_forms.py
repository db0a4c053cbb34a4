"""The forms that add a note, files or a feed."""

from functools import partial

import streamlit as st

from signalbox.dashboard import actions, filters, jobs, tables, text, typed
from signalbox.errors import InvalidInputError
from signalbox.home import Home
from signalbox.model.actor import Actor, Role
from signalbox.model.recall import Added, Note
from signalbox.model.words import counted
from signalbox.recall import actions as notebooks
from signalbox.recall.names import checked_name

_submit = partial(actions.button, key="recall-add", type="primary", icon="add")


def show(home: Home, actor: Actor, workspace: str) -> None:
    st.subheader("Add", anchor=False)
    kind = filters.switch(
        "What to add", "add", {"note": "A note", "file": "Files", "feed": "A feed"}
    )
    with st.container(border=True):
        hint = "An existing or a new name, such as deploys"
        name = typed.field("Notebook", "recall-name", mask=None, placeholder=hint)
        form = {"note": _note_form, "file": _file_form, "feed": _feed_form}[kind]
        form(home, actor, workspace, name)


def show_upload(home: Home, actor: Actor, workspace: str) -> None:
    """The progress of this person's last upload, and then what became of each file."""
    job = jobs.watch(home, _job_name(actor, workspace))
    if not (job and job.result):
        return
    results: list[notebooks.FileResult] = job.result
    refused = [result for result in results if result.refusal]
    with st.container(border=True):
        added = f"Added {len(results) - len(refused)} of {counted(len(results), 'file')}."
        if refused:
            text.error(f"{added} Repair the others and add them again.")
            tables.show([{"File": r.name, "Cause": r.refusal} for r in refused], "refused-files")
        else:
            st.success(added, icon=":material/check_circle:")
        jobs.dismiss_button(home, _job_name(actor, workspace))


def _note_form(home: Home, actor: Actor, workspace: str, name: typed.Field) -> None:
    def add() -> Added:
        notes = [Note(text=note.text)]
        return notebooks.add_notes(home, name.text, notes, actor=actor, workspace=workspace)

    hint = "One fact that an agent should find"
    note = typed.field("Note", "recall-note", area=True, placeholder=hint)
    _submit(
        "Add the note", add, _summary, actor=actor, role=Role.OPERATOR, seen=workspace, sends=[note]
    )


def _file_form(home: Home, actor: Actor, workspace: str, name: typed.Field) -> None:
    def add() -> None:
        notebook_id, job = checked_name(name.text, "notebook"), _job_name(actor, workspace)
        files = [(file.name, file.getvalue()) for file in st.session_state["recall-files"]]
        if not files:
            raise InvalidInputError("Choose a file first.")
        if jobs.is_running(home, job):
            raise InvalidInputError("Other files are still being added. Try again after them.")
        replace = st.session_state["recall-replace"]
        work = partial(
            notebooks.add_files, home, notebook_id, files, actor=actor, workspace=workspace
        )
        jobs.start(home, job, lambda progress: work(progress=progress, replace=replace))

    st.file_uploader(
        "Markdown, text, or JSON Lines of text and source",
        key="recall-files",
        accept_multiple_files=True,
    )
    st.checkbox("Replace earlier uploads that have the same names", key="recall-replace")
    _submit(
        "Add the files", add, "Adding the files.", actor=actor, role=Role.OPERATOR, seen=workspace
    )


def _feed_form(home: Home, actor: Actor, workspace: str, name: typed.Field) -> None:
    def add() -> Added:
        return notebooks.add_feed(home, name.text, url.text, actor=actor, workspace=workspace)

    label = "Address of an RSS or Atom feed"
    url = typed.field(label, "recall-url", mask=None, placeholder="https://")
    _submit(
        "Follow the feed", add, _summary, actor=actor, role=Role.ADMIN, seen=workspace, sends=[url]
    )


def _job_name(actor: Actor, workspace: str) -> str:
    return f"files for {workspace} by {actor.name}"


def _summary(added: Added) -> str:
    return f"Added {counted(added.added, 'item')} to {added.notebook_id}."
