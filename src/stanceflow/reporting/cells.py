"""Gather a table's cells. Printed values fill `published`, and nothing else."""

import re
from dataclasses import dataclass, replace
from typing import Any

from stanceflow.files import read_json
from stanceflow.reporting.declaration import MEASURED, NOT_SELECTED, Column, PlannedTable, Row


@dataclass(frozen=True, kw_only=True)
class Cell:
    row: str
    dataset: str
    metric: str
    value: float | None = None
    low: float | None = None
    high: float | None = None
    published: float | None = None
    n: int | None = None
    seeds: str | None = None
    backbone: str | None = None
    status: str


def gather(table: PlannedTable) -> tuple[list[Row], list[Cell]]:
    """The table's rows, with any that only its data has, and its cells."""
    if table.declared.kind == "statistics":
        return _statistics(table)
    pairs = ((row, column) for row in table.rows for column in table.columns)
    return table.rows, [cell for row, column in pairs for cell in _scores(table, row, column)]


def _scores(table: PlannedTable, row: Row, column: Column) -> list[Cell]:
    status = row.absent if column.selected else NOT_SELECTED
    printed = dict(zip(table.declared.metrics, row.published.get(column.id, []), strict=False))
    cells = [
        Cell(row=row.id, dataset=column.id, metric=name, published=printed.get(name), status=status)
        for name in table.declared.metrics
    ]
    if (path := table.scores.get(row.id, {}).get(column.id)) is None:
        return cells
    scored = read_json(path)
    run = {"n": scored["n"], "seeds": " ".join(map(str, scored["seeds"])), "status": MEASURED}
    values = _usage(scored["usage"]) if table.declared.kind == "usage" else scored["metrics"]
    return [replace(c, **run | values[c.metric], backbone=scored["backbone"]) for c in cells]


def _usage(usage: dict[str, Any]) -> dict[str, dict[str, Any]]:
    counts = [usage["input_tokens"], usage["output_tokens"]]
    values = usage | {"tokens": None if None in counts else sum(counts), "dollars": usage["cost"]}
    return {
        metric: {"status": "not reported"} if value is None else {"value": value}
        for metric, value in values.items()
    }


def _statistics(table: PlannedTable) -> tuple[list[Row], list[Cell]]:
    rows, cells = {row.id: row for row in table.rows}, []
    for column in table.columns:
        values: dict[str, float | None] = {}
        if column.selected:
            for name, value in read_json(table.statistics[column.id])[
                table.declared.statistic
            ].items():
                id_ = _row_id(name, taken=values)
                rows.setdefault(id_, Row(id=id_, name=name))
                values[id_] = value
        for row in rows.values():
            if row.id in values or column.id in row.published:
                value, printed = values.get(row.id), row.published.get(column.id, [None])[0]
                status = MEASURED if value is not None else "undefined"
                cell = Cell(row=row.id, dataset=column.id, metric=row.metric, status=NOT_SELECTED)
                cell = replace(cell, value=value, status=status) if column.selected else cell
                cells.append(replace(cell, published=printed))
    return list(rows.values()), cells


def _row_id(name: str, taken: dict[str, float | None]) -> str:
    id_ = re.sub(r"\W+", "_", name.casefold()).strip("_") or "class"
    while id_ in taken:
        id_ += "_"
    return id_
