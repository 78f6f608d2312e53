from stanceflow.datasets.general_recipe import Tuning
from stanceflow.datasets.texts import TextCorpus
from stanceflow.general.inputs import read_pairs, write_inputs
from stanceflow.general.samples import sample_of
from stanceflow.runs.loading import SHARED_SEED, start
from stanceflow.workflow.job import job
from stanceflow.workflow.variant_job import spec_of

with job() as rule:
    datasets, spec = list(map(TextCorpus.read, rule.input.texts, rule.input.labels)), spec_of(rule)
    rows = sample_of(datasets, rule.params.size)
    rows.to_parquet(rule.output.pairs, index=False)
    method, tuning = start(spec, spec.candidates[0], SHARED_SEED), Tuning(**rule.params.tuning)
    pairs = rows.loc[rows.drawn, ["text", "target"]].to_numpy().tolist()
    write_inputs(read_pairs(method, pairs, tuning), rule.output.states)
