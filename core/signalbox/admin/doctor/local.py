"""Checks of what is in the home and its store."""

import os
import shutil
from datetime import timedelta
from pathlib import Path

from signalbox.access.sign_in import provider_details
from signalbox.admin.doctor.check import CheckResult
from signalbox.admin.show_settings import store_place
from signalbox.agent.write_signal import count_unsent
from signalbox.cycle.schedule import read_schedule
from signalbox.errors import InvalidInputError, StoreError
from signalbox.home import Home
from signalbox.model.operations import Health
from signalbox.model.time import format_time, now
from signalbox.model.words import counted, listed
from signalbox.paths import SETTINGS_FILE
from signalbox.registry import files
from signalbox.registry.mirror import folder
from signalbox.registry.queries import file_problems
from signalbox.store import backup, sources, transcripts
from signalbox.transcripts.gaps import described

_LITTLE_SPACE = 500 * 1024**2
_OVERDUE = timedelta(days=1)


def check_settings(home: Home) -> CheckResult:
    if home.settings.sign_in:
        provider_details(home, home.settings.sign_in)
    if missing := [str(path) for path in home.sources if not path.exists()]:
        detail = f"No file or folder is at {listed(missing)}."
        return CheckResult(Health.WARNING, detail, f"Correct `sources` in {SETTINGS_FILE}.")
    if (home.path / SETTINGS_FILE).exists():
        return CheckResult(Health.OK, f"{home.path / SETTINGS_FILE} is valid.")
    return CheckResult(Health.OK, f"{home.path} has no {SETTINGS_FILE}, so the defaults apply.")


def check_store(home: Home) -> CheckResult:
    place = store_place(home.store)
    if not home.store.is_postgres and (damage := backup.damage_in(Path(place))):
        raise StoreError(f"The database at {place} is damaged: {damage}.")
    with home.store.write():
        pass
    if (free := shutil.disk_usage(home.state_folder).free) < _LITTLE_SPACE:
        detail = f"Only {free // 1024**2} MB is free for {home.state_folder}."
        return CheckResult(Health.WARNING, detail, "Free some space, or set `[retention] keep`.")
    return CheckResult(Health.OK, f"{place} can be read and written.")


def check_cycles(home: Home) -> CheckResult:
    schedule = read_schedule(home)
    finished, waiting = schedule.last_finished, schedule.waiting_since
    last = f"The last cycle ended at {format_time(finished)}." if finished else "None has run yet."
    if waiting and (not finished or now() - waiting > _OVERDUE):
        detail = f"{last} Signals have waited since {format_time(waiting)}."
        return CheckResult(
            Health.WARNING, detail, "Run `signalbox run`, or keep `signalbox serve` up."
        )
    with home.store.read() as db:
        rejected = sources.count_rejections(db)
    if rejected:
        detail = f"{last} {counted(rejected, 'record')} could not be taken in."
        return CheckResult(
            Health.WARNING, detail, "`signalbox report` lists them, with the causes."
        )
    return CheckResult(Health.OK, last)


def check_registry(home: Home) -> CheckResult:
    place = home.registry_folder
    nearest = next(path for path in (place, *place.parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        advice = "Give this user write access to it. The database has every change meanwhile."
        return CheckResult(Health.FAILED, f"{place} cannot be written.", advice)
    texts = folder.entry_files(home)
    problems = {problem.name: problem.problem for problem in file_problems(home)}
    for name, text in texts.items():
        try:
            files.read_entry(text)
        except InvalidInputError as error:
            problems.setdefault(name, str(error))
    if not problems:
        return CheckResult(Health.OK, f"{place} holds {counted(len(texts), 'entry', 'entries')}.")
    first = min(problems)
    return CheckResult(
        Health.FAILED,
        f"{counted(len(problems), 'file')} cannot be taken in. {first}: {problems[first]}",
        "Run `signalbox registry sync`, which lists them and says how to settle each.",
    )


def check_forwarding(home: Home) -> CheckResult:
    if unsent := count_unsent(home.path):
        return CheckResult(
            Health.WARNING,
            f"{counted(unsent, 'request')} to the team's server could not be sent yet.",
            "Check `[remote] url` and the token. `signalbox run` tries again and names the cause.",
        )
    if not home.settings.remote.url:
        return CheckResult(Health.OFF, "No team server is set.")
    return CheckResult(Health.OK, "Nothing waits to be sent to the team's server.")


def check_transcripts(home: Home) -> CheckResult:
    with home.store.read() as db:
        gaps = described(transcripts.gaps(db, home.clone))
    if not gaps:
        return CheckResult(Health.OK, "Every transcript that was read was understood.")
    advice = "Upgrade Signalbox and scan again. If that does not help, report the agent's version."
    return CheckResult(Health.WARNING, " ".join(gaps), advice)
