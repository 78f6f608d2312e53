"""What must be said beside a result."""

from collections.abc import Iterable, Sequence

from stanceflow.planning.plan import Plan
from stanceflow.planning.subjects import Subject
from stanceflow.planning.variants import Variant

SMOKE_NOTE = "Smoke run: tiny models and a few steps. These numbers are not results."
SYNTHETIC_NOTE = "Synthetic data is invented. Its numbers show the workflow, and are not results."
RECONSTRUCTION_NOTE = (
    "A † marks a reconstruction: its sources leave part of the method open, or a resource is "
    "replaced. Each choice is in the manual."
)


def caveats(plan: Plan, subjects: Sequence[Subject], rows: Sequence[Variant]) -> list[str]:
    smoke = [SMOKE_NOTE] * (plan.config.budget == "smoke")
    return smoke + of_data(subjects) + of_rows(plan, subjects[0].kind, rows)


def of_data(subjects: Iterable[Subject]) -> list[str]:
    return [SYNTHETIC_NOTE] * any(subject.dataset.synthetic for subject in subjects)


def of_rows(plan: Plan, kind: str, rows: Sequence[Variant]) -> list[str]:
    stages = {stage for row in rows for stage in plan.rows[kind].stages_behind(row)}
    changed = sorted({stage.name for stage in stages if stage.name != stage.entry.name})
    marked = [RECONSTRUCTION_NOTE] * any(row.is_reconstruction for row in rows)
    return marked + [f"Changed from the default: {name}." for name in changed]
