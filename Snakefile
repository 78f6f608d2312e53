"""Stanceflow. `config/README.md` has the keys, and `docs/targets.md` the targets."""

from pathlib import Path

from snakemake.utils import min_version

from stanceflow.planning.plan import load_plan, one_of, script_code
from stanceflow.planning.tables import table_inputs
from stanceflow.reporting.declaration import declarations
from stanceflow.sources.catalogue import sources

min_version("9.27")


configfile: Path(workflow.basedir, "config", "config.yaml")


plan = load_plan(config)
paths = plan.paths


wildcard_constraints:
    topic=one_of(plan.topics.all),
    variant=one_of(plan.variants),
    backbone=one_of(plan.backbones.by_slug),
    split="disjoint|overlap",
    part="validation|test",
    seed=r"\d+",
    trial=r"\d+",


include: "rules/sources.smk"
include: "rules/corpus.smk"
include: "rules/tasks.smk"
include: "rules/encoding.smk"
include: "rules/export.smk"
include: "rules/runs.smk"
include: "rules/scoring.smk"
include: "rules/reporting.smk"


rule all:
    default_target: True
    input:
        expand(rules.table.output.csv, table=declarations()),
        rules.figure4.output,
