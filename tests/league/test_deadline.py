import time
from datetime import datetime

import pytest

from arena.core.errors import InputError
from arena.league.contest.deadline import read_deadline


@pytest.fixture(autouse=True)
def in_zagreb():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("typed", "meant"),
    {
        "2027-01-31": "2027-01-31T23:59:59+01:00",
        "20270131": "2027-01-31T23:59:59+01:00",
        "2027-01-31 UTC": "2027-01-31T23:59:59Z",
        "2027-01-31+03:00": "2027-01-31T23:59:59+03:00",
        "2027-01-31 18.30": "2027-01-31T18:30+01:00",
        "2027-01-31 18h30": "2027-01-31T18:30+01:00",
        "2027-01-31T1830": "2027-01-31T18:30+01:00",
        "2027-01-31 18": "2027-01-31T18:00+01:00",
        " 2027-7-1  9:00 ": "2027-07-01T09:00+02:00",
        "2027/07/01 9.05": "2027-07-01T09:05+02:00",
        "31.1.2027. 18.30 h": "2027-01-31T18:30+01:00",
        "2027-01-31 6 pm": "2027-01-31T18:00+01:00",
        "2027-01-31 12:15 a.m.": "2027-01-31T00:15+01:00",
        "2027-01-31 24:00": "2027-02-01T00:00+01:00",
        "2027-01-31 18:00 UTC": "2027-01-31T18:00Z",
        "2027-01-31t18:00:07.250z": "2027-01-31T18:00:07Z",
        "2027-01-31T18:00-0530": "2027-01-31T18:00-05:30",
        "2027-01-31 18:00-05:00": "2027-01-31T18:00-05:00",
        "2027-01-31T03:00-05": "2027-01-31T03:00-05:00",
        "2027-01-31 3:00 UTC-5": "2027-01-31T03:00-05:00",
        "2027-01-31 18:00 GMT+3": "2027-01-31T18:00+03:00",
        "2027-01-31 18:00:00 CET": "2027-01-31T18:00+01:00",
        "2027-10-31 02:30 CEST": "2027-10-31T02:30+02:00",
        "2027-10-31 02:30 CET": "2027-10-31T02:30+01:00",
        "2027-07-01 18:00 America/New_York": "2027-07-01T18:00-04:00",
    }.items(),
)
def test_a_deadline_is_read_as_it_is_meant(typed, meant):
    assert read_deadline(typed) == datetime.fromisoformat(meant).timestamp()


@pytest.mark.parametrize(("typed", "clock"), [("9:00", (8, 7)), ("18:00 UTC", (18,))])
def test_a_time_alone_is_the_next_such_time(typed, clock):
    deadline = read_deadline(typed)
    assert 0 < deadline - time.time() <= 25 * 3600 and deadline % 86_400 / 3600 in clock


@pytest.mark.parametrize(
    "typed",
    [
        *("", "soon", "12.01", "01/02/2027", "2027-02-30", "0001-01-01", "2027-01-31 18.5", "2027-01-31 18,30"),
        *("2027-01-31 18-30", "2027-01-31 18:00-19:00", "2027-01-31 25:00", "2027-01-31 18:60", "2027-01-31 18 pm"),
        *("2027-01-31 18 30", "2027-01-31 18:00 EST", "2027-07-01 18:00 CET", "2027-01-31 18:00 Mars/Olympus"),
        *("2027-01-31-12:00", "2027-01-31 18-00", "2027-01-31 9-05", "2027-01-31 9:00-12:00", "31.01.2027-12"),
        *("2027-03-28 02:30", "2027-10-31 02:30", "2027-01-31 noon", "2027-01-31 18:00 ../x"),
    ],
)
def test_a_doubtful_deadline_is_refused(typed):
    with pytest.raises(InputError, match="--deadline"):
        read_deadline(typed)
