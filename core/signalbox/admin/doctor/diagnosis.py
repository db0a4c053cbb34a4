"""Runs every check that can be run, even when the settings or the store cannot be opened."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from signalbox.admin.doctor import hooks, local, services
from signalbox.admin.doctor.check import CheckResult
from signalbox.errors import SignalboxError
from signalbox.home import Home
from signalbox.model.operations import Check, Diagnosis, Health
from signalbox.model.progress import Progress, silent
from signalbox.paths import SETTINGS_FILE, STATE_FOLDER, find_home
from signalbox.privacy import mask_secrets
from signalbox.settings import Settings, load_settings
from signalbox.store import Store

# What to do when a check raises, where the error does not say so itself.
_ADVICE = {
    "settings": f"Correct {SETTINGS_FILE}, or the SIGNALBOX_ variable, and run this again.",
    "store": "Check `database_url` and that its server is up. For a damaged file, run "
    "`signalbox restore BACKUP --replace`.",
    "github": "Check `[github] repository`, and that GITHUB_TOKEN or the app may read it.",
    "judge": "Check the [judge] settings and the key. Until then, embeddings alone group notes.",
    "hooks": "Repair the file, then run `signalbox init` again.",
    "notifications": "Correct the URL, then try it with `signalbox doctor --notify`.",
}


def diagnose(
    folder: str | os.PathLike[str] | None,
    *,
    offline: bool = False,
    notify: bool = False,
    progress: Progress = silent,
) -> Diagnosis:
    """`offline` leaves out the model, GitHub and the judge. `notify` sends a test message."""
    checks = []
    with ExitStack() as cleanup:
        for name, check in _checks(Path(find_home(folder)), offline, notify, cleanup):
            progress(f"Checking {name}", 0, None)
            status, detail, advice = _attempt(name, check)
            checks.append(
                Check(name=name, status=status, detail=mask_secrets(detail), advice=advice)
            )
    return Diagnosis(ok=all(c.status is not Health.FAILED for c in checks), checks=tuple(checks))


def _checks(
    path: Path, offline: bool, notify: bool, cleanup: ExitStack
) -> Iterator[tuple[str, Callable[[], CheckResult]]]:
    settings, opened = _open(path)
    if isinstance(opened, Home):
        home = cleanup.enter_context(closing(opened))
    else:  # An empty stand-in, for the checks that need a home but none of its rows.
        scratch = Path(cleanup.enter_context(TemporaryDirectory()), "empty.db")
        store = Store(path / STATE_FOLDER, f"sqlite:///{scratch}")
        known = settings or Settings.model_construct()
        home = cleanup.enter_context(closing(Home(path, known, store)))

    def unless(
        reason: str | None, check: Callable[[Home], CheckResult]
    ) -> Callable[[], CheckResult]:
        return partial(CheckResult, Health.SKIPPED, reason) if reason else partial(check, home)

    def failed() -> CheckResult:
        assert isinstance(opened, Exception)
        raise opened

    no_settings = None if settings else "Not checked, since the settings cannot be read."
    no_store = no_settings or (None if home is opened else "Not checked, since the store is down.")
    no_network = no_settings or ("Not checked, because of --offline." if offline else None)
    yield "settings", partial(local.check_settings, home) if settings else failed
    yield "store", failed if settings and no_store else unless(no_settings, local.check_store)
    yield "cycles", unless(no_store, local.check_cycles)
    yield "registry", unless(no_store, local.check_registry)
    yield "transcripts", unless(no_store, local.check_transcripts)
    yield "model", unless(no_network, services.check_model)
    yield "github", unless(no_network, services.check_repository)
    yield "judge", unless(no_network, services.check_judge)
    yield "hooks", partial(hooks.check_hooks, home)
    yield "forwarding", unless(no_settings, local.check_forwarding)
    yield "notifications", unless(no_settings, partial(services.check_channels, notify=notify))


def _open(path: Path) -> tuple[Settings | None, Home | Exception]:
    settings = None
    try:
        settings = load_settings(path)
        return settings, Home.open(path)
    except Exception as error:  # Whatever it is, it is what the person came to find out.
        return settings, error


def _attempt(name: str, check: Callable[[], CheckResult]) -> CheckResult:
    try:
        return check()
    except (SignalboxError, OSError) as error:
        return CheckResult(Health.FAILED, str(error), _ADVICE.get(name))
    except Exception as error:  # One part's fault must not hide the state of the others.
        cause = str(error).strip().partition("\n")[0]
        return CheckResult(Health.FAILED, f"{type(error).__name__}: {cause}", _ADVICE.get(name))
