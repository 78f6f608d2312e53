"""Fit a table's declaration to the topics and methods that are selected."""

from stanceflow.planning.paths import Paths
from stanceflow.planning.topics import Topics
from stanceflow.planning.variants import Variant
from stanceflow.reporting.declaration import NOT_SELECTED, Column, Declaration, PlannedTable, Row

SMOKE_NOTE = "Smoke run: tiny models and a few steps. These numbers are not results."
SYNTHETIC_NOTE = "Synthetic data is invented. Its numbers show the workflow, and are not results."


def plan_table(
    declared: Declaration,
    topics: Topics,
    variants: dict[str, Variant],
    methods: list[str],
    smoke: bool,
    paths: Paths,
) -> PlannedTable:
    smoke = smoke and declared.kind != "statistics"
    columns = [
        Column(
            id=id_,
            name=topics[id_].name + (" (smoke run)" if smoke else ""),
            selected=id_ in topics.selected,
        )
        for id_ in dict.fromkeys([*declared.columns, *topics.selected])
    ]
    notes = [SMOKE_NOTE] if smoke else []
    if any(topics[id_].dataset.synthetic for id_ in topics.selected):
        notes.append(SYNTHETIC_NOTE)
    table = PlannedTable(
        declared=declared, rows=declared.rows, columns=columns, notes=notes + declared.notes
    )
    if declared.kind == "statistics":
        statistics = {id_: paths.statistics.format(topic=id_) for id_ in topics.selected}
        return table.model_copy(update={"statistics": statistics})
    prompting = [id_ for id_ in methods if variants[id_].llm]
    listed = prompting if declared.kind == "usage" else methods
    # In the overlapping split, a prompt would show the labels of test users.
    measured = [id_ for id_ in listed if declared.split == "disjoint" or id_ not in prompting]
    scores = {
        id_: {
            topic: paths.scores.format(
                topic=topic,
                split=declared.split,
                variant=id_,
                part=declared.part or variants[id_].part,
            )
            for topic in topics.selected
        }
        for id_ in measured
    }
    return table.model_copy(update={"rows": _rows(declared, variants, listed), "scores": scores})


def _rows(declared: Declaration, variants: dict[str, Variant], methods: list[str]) -> list[Row]:
    rows = {
        # On the sample, the paper has printed values for its LLM rows alone.
        row.id: row.model_copy(update={"published": {}})
        if declared.part and row.absent == NOT_SELECTED
        else row
        for row in declared.rows
    }
    for id_ in methods:
        rows.setdefault(id_, Row(id=id_))
    for id_ in rows.keys() & variants.keys():
        entry = variants[id_].entry
        name = variants[id_].name if id_ in methods else entry.name
        absent = "not run on this split" if id_ in methods else NOT_SELECTED
        rows[id_] = rows[id_].model_copy(
            update={"name": name, "group": entry.group, "absent": absent}
        )
    return list(rows.values())


def table_inputs(table: PlannedTable) -> list[str]:
    scores = [path for columns in table.scores.values() for path in columns.values()]
    return [*scores, *table.statistics.values()]
