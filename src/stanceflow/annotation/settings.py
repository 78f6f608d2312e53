"""What the configuration can say about annotating. `config/README.md` describes every key."""

from pydantic import NonNegativeInt, PositiveInt

from stanceflow.schema import Names, Schema


class Filters(Schema):
    min_comments: NonNegativeInt = 200
    min_words: NonNegativeInt = 15
    max_words: PositiveInt = 150
    language: str | None = "en"
    max_depth: PositiveInt = 8


class Annotate(Filters):
    reviewers: PositiveInt = 2
    reviews: Names = []
    sheets: Names = []
    tiebreaks: Names = []

    @property
    def filters(self) -> Filters:
        return Filters(**self.model_dump(include=set(Filters.model_fields)))
