"""`registry/state/`: decisions that belong to no entry, and how far the cycles have come."""

import re
from collections.abc import Collection
from contextlib import suppress

from signalbox.errors import InvalidInputError
from signalbox.home import Home
from signalbox.model.base import Value
from signalbox.model.decision import Decision
from signalbox.model.time import Time
from signalbox.model.window import Span
from signalbox.registry import file_format
from signalbox.registry.mirror.folder import read_text
from signalbox.registry.public_decisions import public_decision
from signalbox.store import cycles, decisions, state
from signalbox.textfiles import write_atomically

MASKED_BY = "registry_masked_by"
"""The state that names the rules by which the files were last masked."""
_CYCLES = "state/cycles.yaml"
_DECISIONS = "state/decisions"
_ATTRIBUTES = """\
# Every clone writes this file, and Signalbox reads the lines of both sides.
cycles.yaml merge=union
"""


class _Cycles(Value):
    examined_from: Time
    last_as_of: Time


def take_in(home: Home) -> list[str]:
    return [*_take_in_cycles(home), *_take_in_decisions(home)]


def write_cycles(home: Home) -> None:
    """Every clone has its own cycles, so ours replace the file's."""
    with home.store.read() as db:
        examined = cycles.examined(db)
    if not examined:
        return
    path = home.registry_folder / _CYCLES
    ours = _Cycles(examined_from=examined.first, last_as_of=examined.last)
    if (wanted := file_format.write(ours.model_dump(mode="json"))) != read_text(path):
        write_atomically(path, wanted)
    if not (attributes := path.with_name(".gitattributes")).exists():
        write_atomically(attributes, _ATTRIBUTES)


def write_decisions(home: Home, leaving: Collection[str] = ()) -> None:
    """One file a decision, so that two clones' decisions merge without conflict."""
    with home.store.read() as db:
        unwritten = decisions.get(db, decisions.ids(db).difference(_filed(home), leaving))
        public = [public_decision(home, db, decision) for decision in unwritten]
    for decision in public:
        _write_decision(home, decision)


def mask_decisions_again(home: Home) -> None:
    """Rewrite the files that hold something which may no longer be committed."""
    for name in sorted(_filed(home)):
        with suppress(InvalidInputError):  # Taking it in has reported the cause.
            filed = _read_decision(home, name)
            with home.store.read() as db:
                public = public_decision(home, db, filed)
            if public != filed:
                _write_decision(home, public, name)


def _write_decision(home: Home, decision: Decision, name: str | None = None) -> None:
    path = home.registry_folder / _DECISIONS / f"{name or decision.decision_id}.yaml"
    write_atomically(path, file_format.write(decision.model_dump(mode="json")))


def _read_decision(home: Home, name: str) -> Decision:
    text = read_text(home.registry_folder / _DECISIONS / f"{name}.yaml")
    return file_format.read(Decision, text or "")


def _take_in_cycles(home: Home) -> list[str]:
    """Only a new database reads this file."""
    with home.store.read() as db:
        if cycles.examined(db) or (text := read_text(home.registry_folder / _CYCLES)) is None:
            return []
    # A merge leaves each line once for each clone. In this form, times sort as text does.
    lines = sorted(re.findall(r"^(?:format|examined_from|last_as_of):.*\n?", text, re.MULTILINE))
    widest = {line.partition(":")[0]: line for line in lines}
    widest["examined_from"] = next((line for line in lines if line.startswith("examined")), "")
    try:
        filed = file_format.read(_Cycles, "\n".join(widest.values()))
    except InvalidInputError as error:
        return [f"{_CYCLES} was passed over, because {error}."]
    with home.store.write() as db:
        cycles.restore(db, Span(filed.examined_from, filed.last_as_of))
    return []


def _take_in_decisions(home: Home) -> list[str]:
    with home.store.read() as db:
        stored = decisions.ids(db)
    problems, arrived = [], []
    for name in sorted(_filed(home) - stored):
        try:
            arrived.append(_read_decision(home, name))
        except InvalidInputError as error:
            problems.append(f"{_DECISIONS}/{name}.yaml was passed over, because {error}.")
    if arrived:
        with home.store.write() as db:
            for decision in arrived:
                decisions.add(db, decision, pending=True)
            state.put(db, MASKED_BY, "")  # Their clone may mask less.
    return problems


def _filed(home: Home) -> set[str]:
    return {path.stem for path in (home.registry_folder / _DECISIONS).glob("*.yaml")}
