"""Instants and durations. Every instant inside Signalbox is an aware datetime in UTC."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, PlainSerializer

from signalbox.errors import InvalidInputError

_UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes", "s": "seconds"}
_DURATION = re.compile(
    r"(\d{1,6}(?:\.\d+)?)\s*(w|weeks?|d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)"
)
_LONGEST = timedelta(days=3650)


def now() -> datetime:
    return datetime.now(UTC)


def to_utc(moment: datetime) -> datetime:
    """A time without a zone is taken to be in UTC."""
    return moment.replace(tzinfo=UTC) if moment.tzinfo is None else moment.astimezone(UTC)


def parse_time(value: str | datetime) -> datetime:
    try:
        given = value if isinstance(value, datetime) else datetime.fromisoformat(value.strip())
        moment = to_utc(given)
    except (ValueError, OverflowError):
        raise InvalidInputError(
            f"{value!r} is not an ISO 8601 time, such as 2026-04-03T09:00:00Z"
        ) from None
    if not 1900 <= moment.year <= 9000:
        raise InvalidInputError(f"{value!r} is outside the years 1900 to 9000")
    return moment


def format_time(moment: datetime) -> str:
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def parse_duration(value: object) -> timedelta:
    if isinstance(value, timedelta):
        duration = value
    elif match := _DURATION.fullmatch(str(value).strip().lower()):
        duration = timedelta(**{_UNITS[match[2][0]]: float(match[1])})
    else:
        raise InvalidInputError(f"{value!r} is not a duration with a unit, such as 7d or 24h")
    if not timedelta(seconds=1) <= duration <= _LONGEST:
        raise InvalidInputError(f"{value!r} must be between one second and ten years")
    return duration


def format_duration(duration: timedelta) -> str:
    """The form that `parse_duration` reads. One day is written 24h."""
    seconds = round(duration.total_seconds())
    if seconds % 86400 == 0 and seconds > 86400:
        return f"{seconds // 86400}d"
    unit, size = next(u for u in (("h", 3600), ("m", 60), ("s", 1)) if seconds % u[1] == 0)
    return f"{seconds // size}{unit}"


Time = Annotated[datetime, AfterValidator(to_utc)]
Duration = Annotated[
    timedelta, BeforeValidator(parse_duration), PlainSerializer(format_duration, return_type=str)
]
