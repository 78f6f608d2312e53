"""Lists and ranges, as a report's sentences give them."""

from collections.abc import Collection, Sequence


def listed(parts: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def range_of(values: Collection[float]) -> str:
    return " to ".join(dict.fromkeys(f"{value:.0f}" for value in (min(values), max(values))))
