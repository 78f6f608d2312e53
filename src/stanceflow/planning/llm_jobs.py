"""All the work that could ask an LLM, for the estimate of its use."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from stanceflow.llm.ledger import LEDGER
from stanceflow.planning.columns import columns_of
from stanceflow.planning.comparisons import compared
from stanceflow.planning.plan import Plan
from stanceflow.planning.subjects import Subject
from stanceflow.planning.tables import listed_rows
from stanceflow.planning.targets import UnseenTarget
from stanceflow.planning.variants import Variant
from stanceflow.reporting.declaration import declarations


def llm_jobs(plan: Plan) -> list[dict[str, Any]]:
    """What each such row or stage would be given. A stage comes before those that read it."""
    jobs: dict[tuple[str, ...], dict[str, Any]] = {}
    for subject, row in _runs(plan):
        for variant in [*plan.rows[subject.kind].stages_behind(row), row]:
            key = subject.kind, subject.corpus if variant.entry.stage else subject.id, variant.id
            if variant.llm and key not in jobs:
                jobs[key] = _job(plan, subject, variant)
    return list(jobs.values())


def llm_inputs(plan: Plan) -> list[str]:
    """Without the stages, which the estimate must not have built."""
    jobs = llm_jobs(plan)
    given = (files for job in jobs for files in job["inputs"].values())
    paths = {path for files in given for path in ([files] if isinstance(files, str) else files)}
    return sorted(paths - {job["output"] for job in jobs})


def ledger_time(plan: Plan) -> float | None:
    """An estimate is out of date once anything has been spent."""
    path = Path(plan.paths.llm_shared, LEDGER)
    return path.stat().st_mtime if path.exists() else None


def _runs(plan: Plan) -> Iterator[tuple[Subject, Variant]]:
    """Every cell of every table, the case studies, and the figure of relations."""
    for declared in sorted(declarations().values(), key=lambda each: each.task != "users"):
        if declared.kind in ("scores", "usage"):
            rows = plan.rows[declared.task]
            for source in columns_of(plan, declared)[1].values():
                yield from ((source.subject, rows[id_]) for id_ in listed_rows(declared, rows))
    for topic in plan.selected("users"):
        yield from ((topic, plan.users[id_]) for pair in plan.cases for id_ in pair)
    for name in plan.config.compare:
        yield from itertools.product(*compared(plan, name))
    for target in plan.targets.chosen("threads"):
        yield target, plan.texts.stages["relations"]


def _job(plan: Plan, subject: Subject, variant: Variant) -> dict[str, Any]:
    stage = variant.entry.stage
    name = subject.corpus_name if stage and isinstance(subject, UnseenTarget) else subject.full_name
    output = plan.paths.table_stage.format(topic=subject.corpus, stage=variant.id)
    return {
        "kind": subject.kind,
        "topic": f"{name} ({subject.kind})",
        "name": f"{variant.name} ({variant.llm.name})" if stage and variant.llm else variant.name,
        "code": variant.code,
        "seeds": variant.seeds(plan.seeds),
        "output": output if stage else None,
        "inputs": variant.inputs(subject, subject.split),
        "recipe": variant.recipe(subject).model_dump() | variant.access(subject.corpus),
    }
