"""The comparisons under `compare`: which runs each one reads."""

from stanceflow.errors import UserError
from stanceflow.planning.config import select
from stanceflow.planning.notes import caveats
from stanceflow.planning.plan import Plan
from stanceflow.planning.splits import seeded
from stanceflow.planning.subjects import Subject
from stanceflow.planning.variants import Variant
from stanceflow.reporting.compared import Compared, ComparedDataset, ComparedSplit


def plan_comparison(plan: Plan, name: str) -> Compared:
    asked, (subjects, rows) = plan.config.compare[name], compared(plan, name)
    seeds = list(dict.fromkeys(asked.split_seeds or [plan.config.split_seed]))
    for row in (row for row in rows if row.llm and seeds != [plan.config.split_seed]):
        raise UserError(
            f"In the configuration: compare.{name}: other `split_seeds` would pay for calls of "
            f"'{row.id}' that no estimate covers. Leave out that row, or that key."
        )
    named = [row.id for row in plan.named_rows(asked.kind, asked.reference, f"compare.{name}")]
    if len(named) > 1 or not set(named) <= {row.id for row in rows}:
        raise UserError(f"In the configuration: compare.{name}: `reference` must be one of `rows`.")
    return Compared(
        name=name,
        rows={row.id: row.name for row in rows},
        reference="".join(named),
        split_seeds=seeds,
        datasets=[_dataset(plan, subject, rows, seeds) for subject in subjects],
        unit="user" if asked.kind == "users" else "thread",
        notes=caveats(plan, subjects, rows),
    )


def compared(plan: Plan, name: str) -> tuple[list[Subject], list[Variant]]:
    asked = plan.config.compare[name]
    rows = plan.named_rows(asked.kind, asked.rows, f"compare.{name}")
    if len(rows) < 2:
        raise UserError(f"In the configuration: compare.{name}: name at least two `rows`.")
    what, columns = "topic" if asked.topics else "target", plan.columns(asked.kind)
    chosen = select(what, asked.topics or asked.targets, columns, f"compare.{name}.{what}s")
    return [columns[id_] for id_ in chosen], rows


def _dataset(
    plan: Plan, subject: Subject, rows: list[Variant], seeds: list[int]
) -> ComparedDataset:
    paths = plan.paths
    splits = [
        ComparedSplit(
            answers=paths.answers.format(kind=subject.kind, topic=subject.id, split=split),
            predictions={
                row.id: row.outputs(paths.predictions, subject, split, plan.seeds) for row in rows
            },
        )
        for split in (seeded(subject.split, seed, plan.config) for seed in seeds)
    ]
    metric = "macro_f1" if subject.kind == "users" else subject.dataset.metric
    return ComparedDataset(name=subject.full_name, metric=metric, splits=splits)
