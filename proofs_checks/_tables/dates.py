"""Dates and times. The order of day and month is never guessed."""

import re
from datetime import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from proofs_checks._tables.cells import Column, all_match, matching

_MONTHS = "january february march april may june july august september october november december"
_MONTH = rf"(?i:{'|'.join(f'{name}|{name[:3]}' for name in _MONTHS.split())}|sept)\.?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d"
    r"|[0-3]\d-[0-3]\d-\d\d"
    rf"|\d\d?[- /]{_MONTH}[- /](?:\d\d)?\d\d|{_MONTH} \d\d?,? \d{{4}}"
)
_ZONE = r"(?:Z|UTC|[+-]\d\d(?::?\d\d)?)"
_CLOCK = rf"\d\d?:\d\d(?::\d\d(?:\.\d{{1,9}})?)?(?: ?(?i:[ap]m))? ?{_ZONE}?"
LIKE_A_DATE = rf"(?P<day>{_DAY})(?:(?:T|,? +)(?P<clock>{_CLOCK}))?"
_ORDERS = {
    "dates": ("%Y %m %d", "%d %b %Y", "%d %b %y", "%b %d %Y"),
    "dates, day first": ("%d %m %Y", "%d %m %y"),
    "dates, month first": ("%m %d %Y", "%m %d %y"),
    "dates, year first": ("%y %m %d",),
}


def read_dates(column: Column, texts: pa.Array, fix: str) -> tuple[pa.Array, str]:
    """The texts as timestamps, in UTC if they have zones, and how they were read."""
    parts = pc.extract_regex(texts, f"^{LIKE_A_DATE}$")
    if parts.null_count > texts.null_count:
        is_stray = pc.and_(parts.is_null(), texts.is_valid())
        raise column.fault(is_stray, f"is not a date, and the column holds dates. {fix}")
    days, clocks = (each.dictionary_encode() for each in parts.flatten())
    readings = {
        name: np.array([_day(x, formats) for x in days.dictionary.to_pylist()], "datetime64[us]")
        for name, formats in _ORDERS.items()
    }
    if all_match(days.dictionary, r"\d\d?\..*"):  # with dots, nobody writes the month first
        readings = {"dates, day first": readings["dates, day first"]}
    reading = min(readings, key=lambda name: np.isnat(readings[name]).sum())
    dates = readings[reading]
    iso = "Write the dates as in 2024-01-31."
    if np.isnat(dates).any():
        is_bad = pa.array(np.isnat(dates)).take(days.indices)
        raise column.fault(is_bad, f"is not a day of the calendar, among {reading}. {iso}")
    for other in readings.values():
        if not np.isnat(other).any() and (other != dates).any():
            is_open = pa.array(other != dates).take(days.indices)
            raise column.fault(is_open, f"does not show which number is the day. {iso}")

    is_zoned = matching(clocks.dictionary, f".*{_ZONE}")
    if is_zoned.true_count and is_zoned.false_count:
        is_local = pc.invert(is_zoned).take(clocks.indices)
        raise column.fault(is_local, "has no time zone, and other rows do. Give all or none one.")
    stamps = [f"1970-01-01 {clock or '0:00'}" for clock in clocks.dictionary.to_pylist()]
    times = pd.to_datetime(stamps, format="mixed", utc=True, errors="coerce").tz_localize(None)
    if times.hasnans:
        is_bad = pa.array(times.isna()).take(clocks.indices)
        raise column.fault(is_bad, "has no such time of day. Correct it.")
    # Nanoseconds reach only the years 1678 to 2261, so they are used only where they are needed.
    unit = "ns" if times.nanosecond.any() else "us"
    is_far = np.abs(dates.astype(float)) > 9.2e15
    if unit == "ns" and is_far.any():
        problem = "is too far off to be held in nanoseconds. Round the times to microseconds."
        raise column.fault(pa.array(is_far).take(days.indices), problem)
    offsets = pa.array(times.as_unit(unit).asi8, pa.duration(unit)).take(clocks.indices)
    values = pc.add_checked(pa.array(dates).take(days.indices), offsets)
    return values, reading + ", in UTC" * bool(is_zoned.true_count)


def _day(text: str, formats: tuple[str, ...]) -> datetime | None:
    words = " ".join(re.findall(r"\d+|(?<![a-zA-Z])[a-zA-Z]{3}", text))
    for each in formats:
        try:
            return datetime.strptime(words, each)
        except ValueError:
            continue
    return None
