"""The name of one note: its text's hash, and which of that text's problems it is."""

from signalbox.model.group import Placement


def note_id(text_id: str, part: int) -> str:
    return f"{text_id}.{part}" if part else text_id


def id_of(placement: Placement) -> str:
    return note_id(placement.text_id, placement.part)


def key_of(note: str) -> tuple[str, int]:
    text_id, _, part = note.partition(".")
    return (text_id, int(part)) if part.isdecimal() and len(part) < 4 else (note, 0)
