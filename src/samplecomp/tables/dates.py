"""Dates and durations as people spell them, whose values are days since 1970 and seconds."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

_EPOCH, _MICROSECOND = datetime(1970, 1, 1), timedelta(microseconds=1)
_FIRST_DAY, _LAST_DAY = (datetime.min - _EPOCH).days, (datetime.max - _EPOCH).days
MICROSECONDS_A_DAY = 86_400e6
_NAMES = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTHS = {name[:length]: i for i, name in enumerate(_NAMES, 1) for length in (3, 4, 9)}

_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/. ]) ?"
    r"(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?:(?:\2 ?|, |\. )(\d{1,4}))?"
    r"(?:(?:,? |t)(\d{1,2})(:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(am|pm)? ?(z|utc|gmt|[-+]\d\d:?\d\d)?)?",
    re.ASCII,
)
_DURATION = re.compile(
    r"(?:(-?\d{1,6}) days?,? ?)?(?:\+?(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?)?", re.ASCII
)


class Date(NamedTuple):
    """A date's value if the day stands before the month and if it stands after, or NaN where it cannot.

    `separator` is what parts its numbers if the order is in question, and is empty otherwise.
    """

    day_first: float
    month_first: float
    separator: str = ""


def _value(year: str, month: str, day: str, match: re.Match[str]) -> float:
    hour, clock, half, zone = match.groups()[4:]
    if len(year) not in (2, 4) or not year.isdigit() or not day.isdigit():
        return math.nan
    full = int(year) + (len(year) == 2) * (1900 if int(year) > 68 else 2000)  # as POSIX reads two digits
    hours = int(hour or 0) % 12 + 12 * (half == "pm") if half else int(hour or 0)
    offset = zone if zone and zone[0] in "+-" else ""
    with suppress(ValueError, OverflowError):
        text = (
            f"{full:04}-{int(_MONTHS.get(month, month)):02}-{int(day):02}T{hours:02}{clock or ':00'}{offset}"
        )
        moment = datetime.fromisoformat(text)
        naive = moment.astimezone(UTC).replace(tzinfo=None) if offset else moment
        return float((naive - _EPOCH) // _MICROSECOND) / MICROSECONDS_A_DAY
    return math.nan


def read_date(text: str) -> Date | None:
    """The date that a stripped text spells, if it spells one. A time with no zone is taken as UTC."""
    if not (match := _DATE.fullmatch(text.lower())):
        return None
    first, separator, second, third = match.groups()[:4]
    if len(first) == 4 and first.isdigit() and (third or (separator == "-" and len(second) == 2)):
        orders = [(first, second, third or "1")]
    elif first in _MONTHS and (third or len(second) == 4):
        orders = [(third, first, second) if third else (second, first, "1")]
    elif not third or (separator == "." and len(first + second + third) < 6):  # 1.2.10 is a version
        return None
    elif second in _MONTHS or separator == ".":
        orders = [(third, second, first)]
    else:
        orders = [(third, second, first), (third, first, second)] if separator != " " else []
    values = [_value(*order, match) for order in orders]
    return (
        None if all(map(math.isnan, values)) else Date(values[0], values[-1], separator * (len(values) > 1))
    )


def spell_date(days: float, day_first: bool, separator: str) -> str:
    """The date, with its time if it has one: in ISO's form, unless there is a `separator`.

    >>> spell_date(18262.0, False, ""), spell_date(18293.5, True, "/")
    ('2020-01-01', '01/02/2020 12:00:00')
    """
    if not _FIRST_DAY <= days < _LAST_DAY + 1:
        return f"{days!r} days after 1970"
    whole = math.floor(days)
    # Far from 1970 a float cannot tell microseconds apart, so take the roundest time that has this value.
    times = (round((days - whole) * MICROSECONDS_A_DAY, -digits) for digits in (6, 3, 0))
    time = next((t for t in times if (whole * MICROSECONDS_A_DAY + t) / MICROSECONDS_A_DAY == days), None)
    moment = _EPOCH + timedelta(
        whole, microseconds=(days - whole) * MICROSECONDS_A_DAY if time is None else time
    )
    year, month, day = moment.date().isoformat().split("-")
    date = separator.join([day, month, year] if day_first else [month, day, year])
    return (date if separator else f"{year}-{month}-{day}") + (f" {moment.time()}" if days != whole else "")


def read_duration(text: str) -> float | None:
    """The seconds in a text such as 2 days 03:00:00 or 12:30, which may also be a time of day."""
    if not text or not (match := _DURATION.fullmatch(text)):
        return None
    days, hours, minutes, seconds = (float(part or 0) for part in match.groups())
    return round(((days * 24 + hours) * 60 + minutes) * 60 + seconds, 6)


def spell_duration(seconds: float) -> str:
    """The duration as Python prints one."""
    return str(timedelta(seconds=seconds))
