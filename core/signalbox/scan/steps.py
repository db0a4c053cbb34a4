"""The steps from stored findings to verified entries. The scan and the cycle both take them."""

from contextlib import suppress
from datetime import datetime

from signalbox.errors import RepositoryError
from signalbox.home import Home
from signalbox.judge.corrections import apply_restored
from signalbox.mining.grouping import group_findings
from signalbox.mining.problems import raise_problems
from signalbox.mining.verify import verify_findings
from signalbox.model.entry import Entry
from signalbox.proposals.drafting.compose import Composer
from signalbox.proposals.drafting.own_fixes import link_own_fixes
from signalbox.store import entries


def regroup(home: Home) -> list[str]:
    """Group the findings as the rules and people's decisions say, and return warnings."""
    group_findings(home)
    warnings = apply_restored(home)  # A decision waits for the findings that it is about.
    group_findings(home)
    return warnings


def raise_and_verify(home: Home, as_of: datetime) -> list[Entry]:
    """Bring the entries of findings up to date, and return those that are new."""
    group_findings(home)
    composer = Composer(home, as_of)
    raised = raise_problems(home, as_of, composer.checkout)
    with home.store.read() as db:
        known = entries.everything(db)
    with suppress(RepositoryError):  # Drafting reads the same repository, and says what is wrong.
        link_own_fixes(composer, known)
    verify_findings(home, as_of)
    return raised
