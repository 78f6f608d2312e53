"""What is known of a labelling model's quality before it meets a user's data."""

from stanceflow.phrases import spelling
from stanceflow.schema import Schema


class LanguageScore(Schema):
    """A model's macro-F1 on a corpus in one language, and the best control's."""

    corpus: str
    macro_f1: float
    control: float
    held_out: bool  # Whether it was measured with no text of that language in training.


class Reader(Schema):
    """One of the default model's two. Languages are given by their codes."""

    read: list[str]  # The languages of the texts that went to it.
    scores: dict[str, LanguageScore]  # In all that it was measured in.


class Validated(Schema):
    """How the chosen model did on the validation part. With no `items`, it was never tried."""

    row: str
    classes: list[str]
    targets: list[str] = []  # Of its training texts.
    models: dict[str, str] = {}  # The pretrained ones behind it, with their revisions.
    metric: str = "macro_f1"
    measured: dict[str, float] = {}  # Of each row that it was chosen from.
    items: int = 0
    accuracy: float = 0
    calibration_error: float = 0
    # Of the general model: by each corpus that was held out, the most points that a share was off.
    share_errors: dict[str, float] = {}
    corpora: list[str] = []  # The public ones that it learnt from.
    languages: dict[str, Reader] = {}  # By its name, each of those two that read any text.

    def is_zero_shot(self, target: str | None) -> bool:
        return bool(target) and spelling(str(target)) not in map(spelling, self.targets)
