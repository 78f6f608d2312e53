"""What came back for one prompt."""

import re
from dataclasses import dataclass

_CLOSING, _OPENING = re.compile(r"(?i)</think(?:ing)?>"), re.compile(r"(?i)<think(?:ing)?>")


@dataclass(frozen=True)
class Usage:
    """None where the server did not say."""

    input_tokens: int | None = 0
    output_tokens: int | None = 0
    cost: float | None = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Usage(*(None if a is None or b is None else a + b for a, b in pairs))


@dataclass(frozen=True)
class Reply:
    content: str = ""
    reasoning: str = ""  # If the server sent it apart.
    finish: str = "stop"  # Or "length"; "refused" by the model; "blocked" before it, unpaid.
    usage: Usage = Usage()

    @property
    def refused(self) -> bool:
        return self.finish in ("refused", "blocked")

    @property
    def text(self) -> str:
        """The content without any reasoning, whose opening or closing tag may be missing."""
        return _OPENING.split(_CLOSING.split(self.content)[-1])[0].strip()
