"""Texts that expose a person. They are dropped whole, as what is around the detail tells too."""

import re

import pandas as pd

_STREET = (
    r"\b\d{1,5} (\w+\.? ){1,3}"
    r"(street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|court|ct|way|place|terrace)\b"
)
_EXPOSURES = "|".join(
    [
        rf"(?i:\b(lives?|living|resides?|address( is)?|house is|home is)( at| on|:)? {_STREET})",
        rf"(?i:{_STREET})[\w ,.#]{{0,40}}\b[A-Z]{{2}},? \d{{5}}\b",  # With a state and a ZIP code.
        r"\b\d{3}-\d{2}-\d{4}\b",  # A social security number.
        r"(?i:\b(my|your|his|her|their|op's) (real|full|legal) name is) [A-Z]",
    ]
)
_CARD = r"(?:^|[\s:(])([3-6]\d{3}(?:[ -]?\d{4}){3})\b"


def exposes_a_person(texts: pd.Series) -> pd.Series:
    """A home address, a social security or payment card number, or someone's real name."""
    maybe_card = texts[texts.str.count(_CARD) > 0]
    cards = [row for row, text in maybe_card.items() if any(map(_luhn, re.findall(_CARD, text)))]
    return texts.str.count(_EXPOSURES).gt(0) | texts.index.isin(cards)


def _luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return sum(sum(divmod(digit * (1 + n % 2), 10)) for n, digit in enumerate(digits)) % 10 == 0
