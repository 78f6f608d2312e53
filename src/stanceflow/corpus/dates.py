"""Dates as people write them."""

from datetime import UTC, datetime

from dateutil import parser

_EARLIEST_TIMESTAMP = 10**8  # 1973. A smaller number is a year or a date such as 20240131.
_MILLISECONDS = 10**11


def read_date(value: str | float) -> str:
    """YYYY-MM-DD from a Unix time or a written date; ValueError if it is unclear."""
    text = str(value).strip()
    try:
        if text.replace(".", "", 1).isdigit() and (number := float(text)) >= _EARLIEST_TIMESTAMP:
            seconds = number / 1000 if number >= _MILLISECONDS else number
            return datetime.fromtimestamp(seconds, UTC).date().isoformat()
        # Two readings with other defaults agree only if the text settles the year and the order.
        year_leads = text[:4].isdigit()
        first = parser.parse(text, default=datetime(2000, 1, 1), ignoretz=True)
        second = parser.parse(
            text, default=datetime(2004, 1, 1), ignoretz=True, dayfirst=not year_leads
        )
    except (ValueError, OverflowError, OSError):
        raise ValueError(f"'{text}' is not a date. Write it as YYYY-MM-DD.") from None
    if first != second:
        raise ValueError(f"the date '{text}' can be read in two ways. Write it as YYYY-MM-DD.")
    return first.date().isoformat()
