"""The default model is two: a large one, and a multilingual one for the languages that it lacks.

They are kept as one `Fitted`. It is the large one, whose record has the other's under
MULTILINGUAL, and whose state has the other's under names that start with that.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from stanceflow.datasets.general_recipe import multilingual_beside
from stanceflow.encoding.languages import ENGLISH
from stanceflow.files import StrPath
from stanceflow.runs.model_file import Fitted
from stanceflow.runs.record import MULTILINGUAL, Record

LARGE = "large"
_PREFIX = f"{MULTILINGUAL}/"


def read_general(path: StrPath) -> Fitted:
    """Read a general model, with the multilingual one that lies beside it, if any."""
    large, other = Fitted.read(path), multilingual_beside(path)
    return joined({LARGE: large, MULTILINGUAL: Fitted.read(other)}) if other else large


def parts_of(model: Fitted) -> dict[str, Fitted]:
    """Return the two models by the names that `readers_of` gives, or none if it is only one."""
    if MULTILINGUAL not in model.record:
        return {}
    record = dict(model.record)
    theirs = {n.removeprefix(_PREFIX): v for n, v in model.state.items() if n.startswith(_PREFIX)}
    other = replace(model, record=record.pop(MULTILINGUAL), state=theirs)
    own = {name: value for name, value in model.state.items() if not name.startswith(_PREFIX)}
    return {LARGE: replace(model, record=record, state=own), MULTILINGUAL: other}


def joined(parts: Mapping[str, Fitted]) -> Fitted:
    large, other = parts[LARGE], parts[MULTILINGUAL]
    state = large.state | {_PREFIX + name: value for name, value in other.state.items()}
    return replace(large, record=large.record | {MULTILINGUAL: other.record}, state=state)


def readers_of(record: Record, languages: pd.Series | pd.Categorical) -> np.ndarray:
    """Name the part that reads each of these languages. `record` is that of the large one."""
    return np.where(languages.isin(record.get("reads", [ENGLISH])), LARGE, MULTILINGUAL)


def parts_for(record: Record, languages: Iterable[str]) -> dict[str, tuple[Record, list[str]]]:
    """By the name of each part that these languages need, its record and those that it reads."""
    if MULTILINGUAL not in record:
        return {}
    codes = pd.Series(list(languages), dtype=object)
    records, readers = (
        {LARGE: record, MULTILINGUAL: record[MULTILINGUAL]},
        readers_of(record, codes),
    )
    return {n: (own, codes[readers == n].tolist()) for n, own in records.items() if n in readers}
