"""Where notifications go, through Apprise. Its URLs are credentials, so none of its words leave."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from apprise import Apprise, AppriseAsset, NotifyFormat, NotifyType

from signalbox.errors import SignalboxError
from signalbox.model.base import stable_id
from signalbox.reports.notifications import Message

_TIMEOUT_SECONDS = 30
_LONGEST_BODY = 4_000
_SHARE_BEFORE_ESCAPING = 0.8
# Apprise logs the URLs that it cannot read, and urllib3 the path of each request.
_TALKATIVE = ("apprise", "urllib3")


class DeliveryError(SignalboxError):
    """A notification was not sent."""


class Channel:
    def __init__(self, url: str, number: int) -> None:
        self.key = stable_id(url, length=8)
        asset = AppriseAsset(
            app_id="Signalbox",
            app_desc="Signalbox",
            image_url_mask="",
            image_url_logo="",
            interpret_emojis=False,
        )
        with _unlogged():
            try:
                self._service = Apprise.instantiate(url, asset=asset)
            except Exception:  # Each service parses its own URLs, and its error may quote one.
                self._service = None
        kind = "" if self._service is None else f" ({self._service.service_name})"
        self.name = f"Notification URL {number}{kind}"

    def check(self) -> None:
        if self._service is None:
            raise DeliveryError(
                f"{self.name} is not one that Apprise can use. docs/operations.md shows the forms."
            )

    def send(self, message: Message) -> None:
        self.check()
        assert self._service is not None
        room = min(self._service.body_maxlen or _LONGEST_BODY, _LONGEST_BODY) - len(message.title)
        sender = Apprise()
        with _unlogged():
            sender.add(self._service)
            # Declared as text, Apprise escapes it for services that take Markdown or HTML.
            with sender.notify(
                message.body(int(room * _SHARE_BEFORE_ESCAPING)),
                message.title,
                NotifyType.WARNING if message.is_urgent else NotifyType.INFO,
                body_format=NotifyFormat.TEXT,
                timeout=_TIMEOUT_SECONDS,
            ) as result:
                if result:
                    return
                said = " ".join(entry.message for entry in result.logs())
        status = re.search(r"\berror=([1-5]\d\d)\b", said)
        cause = f"answered with status {status[1]}" if status else "could not be reached or refused"
        raise DeliveryError(f"{self.name} {cause}.")


@contextmanager
def _unlogged() -> Iterator[None]:
    loggers = {logger: logger.propagate for logger in map(logging.getLogger, _TALKATIVE)}
    sink = logging.NullHandler()  # With no handler at all, Python prints warnings itself.
    for logger in loggers:
        logger.propagate = False
        logger.addHandler(sink)
    try:
        yield
    finally:
        for logger, propagated in loggers.items():
            logger.propagate = propagated
            logger.removeHandler(sink)
