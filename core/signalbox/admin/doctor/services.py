"""Checks that call on something outside: the models, GitHub and the notification channels."""

from signalbox.admin.doctor.check import CheckResult
from signalbox.cycle.notify import open_channels, undelivered
from signalbox.errors import SignalboxError
from signalbox.home import Home
from signalbox.judge import check as judge_check
from signalbox.llm import connect
from signalbox.model.operations import Health
from signalbox.model.words import counted, listed
from signalbox.proposals.publishing.publish import check_github
from signalbox.reports.notifications import Message

_TEST_MESSAGE = Message("Signalbox: a test", ["Notifications reach this channel."])


def check_model(home: Home) -> CheckResult:
    from signalbox.grouping.place_notes import load_encoder

    load_encoder(home).encode(["Is the model there?"])
    return CheckResult(Health.OK, f"{home.settings.grouping.model} loads and embeds.")


def check_repository(home: Home) -> CheckResult:
    if found := check_github(home):
        return CheckResult(Health.OK, found)
    return CheckResult(
        Health.OFF, "No repository is set, so approved fixes become branches or files."
    )


def check_judge(home: Home) -> CheckResult:
    if (model := connect(home.settings)) is None:
        return CheckResult(Health.OFF, "None is set, so embeddings alone group notes.")
    judge_check.check_model(model)
    return CheckResult(Health.OK, f"{model.name} answers a test question correctly.")


def check_channels(home: Home, *, notify: bool) -> CheckResult:
    if not (channels := open_channels(home)):
        status = Health.FAILED if notify else Health.OFF
        return CheckResult(
            status, "No URL is set.", "Set SIGNALBOX_NOTIFICATIONS__URLS to get them."
        )
    failures = []
    for channel in channels:
        try:
            channel.send(_TEST_MESSAGE) if notify else channel.check()
        except SignalboxError as error:
            failures.append(str(error))
    if failures:
        raise SignalboxError(" ".join(failures))
    if notify:
        return CheckResult(Health.OK, f"A test went to {listed([c.name for c in channels])}.")
    advice = "`signalbox doctor --notify` sends a test."
    if causes := undelivered(home):
        return CheckResult(Health.WARNING, " ".join(causes), advice)
    return CheckResult(Health.OK, f"{counted(len(channels), 'URL')} can be used.", advice)
