"""Checks each completed fix."""

from signalbox.cycle.fix_checks import check_fix
from signalbox.cycle.survey import Survey
from signalbox.home import Home
from signalbox.model.entry import Status
from signalbox.registry.verdicts import record_check
from signalbox.store import entries


def verify_fixes(home: Home, found: Survey) -> None:
    with home.store.read() as db:
        waiting = entries.with_status(db, Status.VERIFYING)
    for entry in waiting:
        fixed_at = entry.resolution.action_completed_at
        if fixed_at and (checked := check_fix(home, found, entry, fixed_at)):
            record_check(home, entry, checked, found.scope.as_of)
