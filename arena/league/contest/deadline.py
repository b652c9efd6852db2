"""Parse a deadline as people type it. Ambiguous input is refused."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from arena.core.errors import InputError
from arena.core.text import quoted

_FORMS = "Write it as 2027-01-31, '2027-01-31 18:00' or '2027-01-31 18:00 UTC+1', or as none."
_DAY = re.compile(
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)"
    r"|(?P<dotted>\d\d?\. ?\d\d?\. ?\d{4})(?!\d)"
    r"|(?P<iso>\d{8}|\d{4}-?W\d\d-?\d)(?!\d)",
    re.ASCII,
)
_TIME = re.compile(
    r"(?P<hour>\d\d?)(?:[:.h]?(?P<minute>\d\d)(?:[:.]?(?P<second>\d\d)(?:[.,]\d+)?)?)?(?![\d:.])"
    r" ?(?:(?P<half>[ap])\.?m\b\.?|h\b)? ?(?P<zone>.*)",
    re.ASCII | re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:UTC|GMT|Z)? ?(?:([+-])(\d\d?)(?::?([0-5]\d))?)?", re.ASCII | re.IGNORECASE)
_MAX_OFFSET = timedelta(hours=14)


def read_deadline(typed: str) -> float:
    """Return a deadline as a Unix timestamp.

    A date alone means the end of that day, and a time alone its next occurrence. The default zone is this machine's.
    """
    text = " ".join(typed.split())
    try:
        day, rest = _split_day(text)
        clock, zone_name = _split_time(rest, has_day=day is not None)
        if zone_name.startswith("-") and not _is_negative_offset(text, rest):
            raise ValueError
        zone = _zone(zone_name)
        if day is None:
            now = datetime.now(zone)
            has_passed_today = datetime.combine(now.date(), time(), zone) + clock <= now
            day = now.date() + timedelta(days=1 if has_passed_today else 0)
        moment = datetime.combine(day, time(), zone) + clock
        if not 1970 < moment.year < 9999:
            raise ValueError
    except (ValueError, OverflowError):
        raise InputError(f"--deadline: {quoted(typed)} is not a time. {_FORMS}") from None
    if zone is None and zone_name:
        return _in_local_zone(moment, zone_name)
    if moment.timestamp() != moment.replace(fold=1).timestamp():
        raise InputError(
            f"--deadline: the clocks change at {quoted(typed)}, so that time comes twice or never. "
            "Add its offset, such as +01:00."
        )
    return moment.timestamp()


def _is_negative_offset(text: str, after_day: str) -> bool:
    """Return whether a dash begins a UTC offset, rather than being part of a time (18-30) or a span (9:00-12:00)."""
    hours = re.match(r"(\d\d?)[:.]\d\d.*-(\d\d?)", after_day)
    return bool(re.search(r"\d[Tt]\d", text) or (hours and int(hours[2]) < int(hours[1])))


def _split_day(text: str) -> tuple[date | None, str]:
    """Return the date at the start of the text, if there is one, and the rest of the text."""
    if not (found := _DAY.match(text)):
        return None, text
    if found["iso"]:
        day = date.fromisoformat(found["iso"])
    elif found["dotted"]:
        day = datetime.strptime(found["dotted"].replace(" ", ""), "%d.%m.%Y").date()
    else:
        day = date(int(found["year"]), int(found["month"]), int(found["day"]))
    return day, re.sub(r"^\.?,? ?([Tt_](?=\d)|at )?", "", text[found.end() :])


def _split_time(text: str, has_day: bool) -> tuple[timedelta, str]:
    """Return the time since midnight, and the zone as it is written."""
    if not (found := _TIME.fullmatch(text)):
        if not has_day:
            raise ValueError
        return timedelta(days=1, seconds=-1), text
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if not (has_day or found["half"] or ":" in text[: found.start("zone")]):
        raise ValueError  # 12.01 could also be a date.
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + 12 * (found["half"].lower() == "p")
    clock = timedelta(hours=hour, minutes=minute, seconds=second)
    if max(minute, second) > 59 or clock > timedelta(days=1):
        raise ValueError
    return clock, found["zone"]


def _zone(name: str) -> tzinfo | None:
    """Return the zone of an offset or of a name such as Europe/Zagreb. Return None for an abbreviation, or for none."""
    if name and (found := _OFFSET.fullmatch(name)):
        sign, hours, minutes = found.groups("0")
        offset = timedelta(hours=int(hours), minutes=int(minutes))
        if offset > _MAX_OFFSET:
            raise ValueError
        return timezone(-offset if sign == "-" else offset)
    if "/" in name:
        with suppress(KeyError, OSError):
            return ZoneInfo(name)
    if name and not (name.isalpha() and name.isupper()):
        raise ValueError
    return None


def _in_local_zone(moment: datetime, abbreviation: str) -> float:
    """Return the timestamp of a local time. Zones share abbreviations, so only this machine's own is accepted."""
    for fold in (0, 1):
        local = moment.replace(fold=fold).astimezone()
        if local.tzname() == abbreviation and local.replace(tzinfo=None) == moment:
            return local.timestamp()
    raise InputError(
        f"--deadline: {quoted(abbreviation)} is not this machine's time zone on that day. "
        "Give an offset such as +01:00, or a name such as Europe/Zagreb."
    )
