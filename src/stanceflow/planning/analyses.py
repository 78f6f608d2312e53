"""Which runs the analyses read: Figure 5, the case studies and the estimate of LLM use."""

from pathlib import Path
from typing import Any

from stanceflow.llm.ledger import LEDGER
from stanceflow.planning.plan import Plan
from stanceflow.reporting.runs import FAMILIES, Run, TopicRuns

# Appendix C, then each base model with its reasoning model, as in Appendix F.
_PAPER_PAIRS = [
    ("gpt_4o_mini", "llama_3_1_8b"),
    ("qwen3_235b", "qwen3_235b_thinking"),
    ("deepseek_v3", "deepseek_r1"),
]


def topic_runs(plan: Plan, methods: list[str]) -> list[TopicRuns]:
    paths = plan.paths
    return [
        TopicRuns(
            id=topic,
            name=plan.topics[topic].name
            + (" (smoke run)" if plan.config.budget == "smoke" else ""),
            interactions=paths.interactions.format(topic=topic),
            labels=paths.labels.format(topic=topic),
            runs=[
                Run(
                    id=variant.id,
                    name=variant.name,
                    group=variant.entry.group,
                    predictions=variant.outputs(paths.predictions, topic, "disjoint", plan.seeds),
                )
                for variant in (plan.variants[method] for method in methods)
            ],
        )
        for topic in plan.topics.selected
    ]


def family_methods(plan: Plan) -> list[str]:
    return [id_ for id_ in plan.methods if plan.variants[id_].entry.group in FAMILIES]


def compared_pairs(plan: Plan) -> list[tuple[str, str]]:
    """The configured pairs; else the paper's; else two rows, LLMs first and controls last."""
    if plan.config.compare:
        return plan.compare
    ranked = sorted(
        plan.methods,
        key=lambda id_: (not plan.variants[id_].llm, plan.variants[id_].entry.group == "Controls"),
    )
    printed = [pair for pair in _PAPER_PAIRS if set(pair) <= set(plan.methods)]
    return printed or ([(ranked[0], ranked[1])] if len(ranked) > 1 else [])


def case_runs(plan: Plan) -> list[TopicRuns]:
    return topic_runs(
        plan, list(dict.fromkeys(id_ for pair in compared_pairs(plan) for id_ in pair))
    )


def llm_jobs(plan: Plan) -> list[dict[str, Any]]:
    """What `predict` would be given for each selected LLM row and topic."""
    return [
        {
            "topic": plan.topics[topic].name,
            "name": variant.name,
            "seed": plan.seeds[0],
            "inputs": variant.inputs(plan.topics[topic], "disjoint"),
            "recipe": variant.recipe(plan.topics[topic]).model_dump() | variant.access(topic),
        }
        for topic in plan.topics.selected
        for variant in (plan.variants[method] for method in plan.methods)
        if variant.llm
    ]


def ledger_time(plan: Plan) -> float | None:
    """An estimate is out of date once anything has been spent."""
    path = Path(plan.paths.llm_shared, LEDGER)
    return path.stat().st_mtime if path.exists() else None
