"""Which runs the analyses read: the figures, the case studies and the proofs."""

from collections.abc import Sequence
from typing import Any

from stanceflow.planning.paths import fixed
from stanceflow.planning.plan import Plan
from stanceflow.planning.subjects import Subject
from stanceflow.planning.tables import listed_rows
from stanceflow.planning.variants import Variant
from stanceflow.reporting.declaration import declarations
from stanceflow.reporting.runs import FAMILIES, Run, TopicRuns

# Appendix C, then each base model with its reasoning model, as in Appendix F.
_PAPER_PAIRS = [
    ("gpt_4o_mini", "llama_3_1_8b"),
    ("qwen3_235b", "qwen3_235b_thinking"),
    ("deepseek_v3", "deepseek_r1"),
]


def topic_runs(plan: Plan, methods: list[str]) -> list[TopicRuns]:
    return _runs(plan, plan.selected("users"), [plan.users[id_] for id_ in methods])


def _runs(plan: Plan, subjects: Sequence[Subject], variants: list[Variant]) -> list[TopicRuns]:
    paths = plan.paths
    corpora = {
        "users": (paths.interactions, paths.labels),
        "texts": (paths.texts, paths.text_labels),
    }
    return [
        TopicRuns(
            id=subject.id,
            name=subject.name + (" (smoke run)" if plan.config.budget == "smoke" else ""),
            corpus=[pattern.format(topic=subject.id) for pattern in corpora[subject.kind]],
            runs=[
                Run(
                    id=variant.id,
                    name=variant.name,
                    group=variant.entry.group,
                    predictions=variant.outputs(
                        paths.predictions, subject, subject.split, plan.seeds
                    ),
                )
                for variant in variants
            ],
        )
        for subject in subjects
    ]


def family_methods(plan: Plan) -> list[str]:
    return [id_ for id_ in plan.users.selected if plan.users[id_].entry.group in FAMILIES]


def compared_pairs(plan: Plan) -> list[list[str]]:
    """The configured pairs; else the paper's; else two rows, LLMs first and controls last."""
    if plan.cases:
        return plan.cases
    ranked = sorted(
        plan.users.selected,
        key=lambda id_: (not plan.users[id_].llm, plan.users[id_].entry.group == "Controls"),
    )
    printed = [list(pair) for pair in _PAPER_PAIRS if set(pair) <= set(plan.users.selected)]
    return printed or ([ranked[:2]] if len(ranked) > 1 else [])


def case_runs(plan: Plan) -> list[TopicRuns]:
    return topic_runs(
        plan, list(dict.fromkeys(id_ for pair in compared_pairs(plan) for id_ in pair))
    )


def thread_runs(plan: Plan) -> list[TopicRuns]:
    """For MT²-CSD's Table XII: each selected target, with every row of its Table IX."""
    variants = [plan.texts[id_] for id_ in listed_rows(declarations()["mt2csd/table9"], plan.texts)]
    return _runs(plan, plan.targets.chosen("threads"), variants)


def relation_files(plan: Plan) -> dict[str, list[str]]:
    """For MT²-CSD's Figure 4: by each selected target's name, its labels and its relations."""
    patterns = plan.paths.text_labels, fixed(plan.paths.table_stage, stage="relations")
    targets = plan.targets.chosen("threads")
    return {t.name: [each.format(topic=t.id) for each in patterns] for t in targets}


def proof_runs(plan: Plan) -> list[dict[str, Any]]:
    """For each selected unseen target and each of LSD's rows: its predictions and its graph."""
    rows = [plan.texts[id_] for id_ in plan.texts.selected if plan.texts[id_].method == "lsd"]
    paths = plan.paths
    return [
        {
            "name": f"{target.name}: {row.name}" + " (smoke run)" * (plan.config.budget == "smoke"),
            "files": {
                "texts": paths.texts.format(topic=target.corpus),
                "answers": paths.answers.format(kind="texts", topic=target.id, split=target.split),
                "predictions": row.outputs(paths.predictions, target, target.split, plan.seeds)[0],
                "record": row.outputs(paths.record, target, target.split, plan.seeds)[0],
                **row.recipe(target).stages[""],
            },
        }
        for target in plan.targets.chosen("unseen")
        for row in rows
    ]
