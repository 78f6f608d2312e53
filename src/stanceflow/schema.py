"""Typed settings that refuse unknown keys, with messages for people."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from stanceflow.errors import UserError, unknown


class Schema(BaseModel):
    """Base of every configuration, entry, declaration and method settings class."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        for key in given:
            if key not in cls.model_fields:
                raise ValueError(unknown("key", str(key), cls.model_fields))
        return given

    @classmethod
    def parse(cls, given: Any, where: str) -> Self:
        """Validate `given`; `where` tells the user what to open if that fails."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problems = [
                ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))
                for problem in error.errors()
            ]
            message = "\n  ".join(problems).replace("Value error, ", "")
            raise UserError(f"In {where}: {message}") from None


def as_list(given: Any) -> Any:
    if isinstance(given, str):
        return [item.strip() for item in given.split(",") if item.strip()]
    return [given] if isinstance(given, int) else given


# `--config topics=trump,abortion` and `seeds: 1` mean lists too.
Names = Annotated[list[str], BeforeValidator(as_list)]
Numbers = Annotated[list[int], BeforeValidator(as_list)]
