"""Tells people what a cycle found: one message for each channel, tried again until it arrives."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from signalbox.errors import InvalidInputError, SignalboxError
from signalbox.home import Home
from signalbox.model.escalation import URGENCIES
from signalbox.model.report import Period
from signalbox.model.words import counted
from signalbox.reports.formats import with_findings_masked
from signalbox.reports.notifications import MOST_LISTED, Message, alert, digest_message
from signalbox.store import cycles, entries, escalations, notifications, outbox
from signalbox.store.notifications import KIND
from signalbox.store.outbox import Task
from signalbox.store.sql import batches
from signalbox.textfiles import decode_text

if TYPE_CHECKING:
    from signalbox.reports.channels import Channel

_MOST_ATTEMPTS = 100


def send_notifications(home: Home, as_of: datetime) -> list[str]:
    """A step of the cycle. With no channel the tasks are finished, so no backlog builds up."""
    _queue(home, as_of)
    with home.store.read() as db:
        tasks = outbox.waiting(db, KIND)
        if not outbox.waiting(db, KIND, due_by=as_of):
            return _still_failing(tasks)
    try:
        channels = open_channels(home)
    except InvalidInputError as error:
        return [str(error)]
    errors: dict[str, list[str]] = defaultdict(list)
    for channel in channels:
        owed = [task for task in tasks if channel.key not in task.payload.get("sent_to", ())]
        for batch, error_text in _deliver(home, channel, owed, as_of):
            for task in batch:
                errors[task.key].append(error_text)
    return _settle(home, tasks, errors, as_of)


def open_channels(home: Home) -> list[Channel]:
    settings = home.settings.notifications
    urls = [url.get_secret_value().strip() for url in settings.urls]
    if settings.urls_file:
        path = home.resolve(settings.urls_file)
        try:
            urls += map(str.strip, decode_text(path.read_bytes()).splitlines())
        except OSError as error:
            raise InvalidInputError(
                f"`notifications.urls_file` cannot be read: {error.strerror}."
            ) from None
    if not (urls := [url for url in dict.fromkeys(urls) if url and not url.startswith("#")]):
        return []
    from signalbox.reports.channels import Channel

    return [Channel(url, number) for number, url in enumerate(urls, 1)]


def undelivered(home: Home) -> list[str]:
    """Why notifications are still waiting, if any have failed."""
    with home.store.read() as db:
        return _still_failing(outbox.waiting(db, KIND))


def period_end(period: Period, as_of: datetime, hour: int) -> datetime:
    """When the latest whole day or week ended."""
    day = (as_of - timedelta(hours=hour)).replace(hour=hour, minute=0, second=0, microsecond=0)
    return day - timedelta(days=day.weekday()) if period is Period.WEEK else day


def _queue(home: Home, as_of: datetime) -> None:
    """Entries queue their own tasks. Escalations and digests are found here."""
    settings = home.settings.notifications
    lowest = settings.escalations
    urgent = () if lowest == "off" else URGENCIES[: URGENCIES.index(lowest) + 1]
    with home.store.read() as db:
        # A database that was rebuilt from the registry files repeats nothing of the last one's.
        told_until = cycles.restored_until(db)  # Whoever kept the files has told of the rest.
        raised = notifications.unqueued_escalations(db, urgent, told_until)
        examined = cycles.examined(db)
    for batch in batches(raised):
        with home.store.write() as db:
            notifications.queue_escalations(db, batch, as_of)
    for period in map(Period, settings.digests):
        end = period_end(period, as_of, settings.digest_hour)
        if end > (told_until or (examined.first if examined else as_of)):
            payload = {"digest": period, "until": end.isoformat()}
            with home.store.write() as db:
                outbox.add(db, KIND, f"notify:{period}:{end:%Y-%m-%d}", payload, as_of)


def _deliver(
    home: Home, channel: Channel, tasks: Sequence[Task], as_of: datetime
) -> Iterator[tuple[Sequence[Task], str]]:
    """Send what the channel is owed. Gives the tasks that it did not take, with the cause."""
    news = [task for task in tasks if "digest" not in task.payload]
    due = [news, *([task] for task in tasks if "digest" in task.payload)]
    for number, batch in enumerate(due):
        try:
            if batch and (message := _compose(home, batch, as_of)):
                channel.send(message)
        except SignalboxError as error:
            # A channel that is down would make the cycle wait again for each message.
            yield [task for unsent in due[number:] for task in unsent], str(error)
            return
        for task in batch:
            task.payload["sent_to"] = [*task.payload.get("sent_to", ()), channel.key]
        with home.store.write() as db:
            notifications.set_payloads(db, {task.key: task.payload for task in batch})


def _compose(home: Home, tasks: Sequence[Task], as_of: datetime) -> Message | None:
    """From how things stand now: an escalation that was closed meanwhile is no news."""
    url, payloads = home.settings.server.public_url, [task.payload for task in tasks]
    if period := payloads[0].get("digest"):
        from signalbox.cycle.queries import digest

        report = digest(home, period, datetime.fromisoformat(payloads[0]["until"]))
        return digest_message(
            with_findings_masked(report, home.text_for),
            home.sanitise,
            url and f"{url}/loop?report={period}",
        )
    with home.store.read() as db:
        raised = [payload["escalation"] for payload in payloads if "escalation" in payload]
        waiting = notifications.still_open(db, raised)
        waiting.sort(key=lambda pair: list[str](URGENCIES).index(pair[1]))
        first = [
            e for name, _ in waiting[:MOST_LISTED] for e in escalations.with_id(db, name, as_of)
        ]
        news = [
            (payload["event"], entry)
            for payload in payloads
            if "uid" in payload and (entry := entries.find(db, payload["uid"]))
            if not entry.is_retired
        ]
    if not (waiting or news):
        return None
    link = url and f"{url}/{'inbox' if first else 'patterns'}"
    return alert(first, len(waiting), news, home.sanitise, link)


def _settle(
    home: Home, tasks: Sequence[Task], errors: dict[str, list[str]], as_of: datetime
) -> list[str]:
    given_up = 0
    for batch in batches(tasks):
        again = {t.key: t for t in batch if t.key in errors and t.attempts + 1 < _MOST_ATTEMPTS}
        given_up += sum(task.key in errors for task in batch) - len(again)
        with home.store.write() as db:
            outbox.finish(db, [task.key for task in batch if task.key not in again], as_of)
            for task in again.values():
                outbox.fail(db, task, " ".join(errors[task.key]), as_of)
    lost = f"Gave up on {counted(given_up, 'notification')} after {_MOST_ATTEMPTS} attempts."
    return [*undelivered(home), *([lost] if given_up else [])]


def _still_failing(tasks: Sequence[Task]) -> list[str]:
    causes = dict.fromkeys(task.error for task in tasks if task.error)
    return [
        f"{cause} What was not sent is kept, and a later cycle tries again." for cause in causes
    ]
