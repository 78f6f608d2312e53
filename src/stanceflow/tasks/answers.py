"""Take the test labels out of a task, and put them where only scoring looks."""

import pandas as pd
import pyarrow as pa

ANSWERS = pa.schema(
    [
        ("id", pa.string()),
        ("label", pa.string()),
        ("unit", pa.string()),  # What the bootstrap resamples: a user, or a text's thread.
        ("sample", pa.bool_()),
        ("band", pa.string()),  # Of a text's depth. Each is also scored apart.
    ]
)


def separate(
    items: pd.DataFrame, parts: pd.DataFrame, metric: str = "macro_f1"
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """From items (id, label, unit, band) and their parts: the membership table, and the answers."""
    visible = items.label.where(parts["train"] | parts["validation"])
    membership = parts.assign(id=items.id, label=visible, metric=metric)
    return membership, items.assign(sample=parts["sample"])[parts["test"]]
