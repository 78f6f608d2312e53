# snakemake results/table3.csv --profile profiles/slurm
# docs/cluster.md says how to add your account, partition and GPUs.

executor: slurm
jobs: 100
cores: 8 # The most that one job, or one group of short jobs, asks for.
local-cores: 2
retries: 2 # Each doubles the job's memory and time.
latency-wait: 60
rerun-incomplete: true
groups: [task=split, text_task=split, describe=count, describe_texts=count, score=score]
group-components: [split=8, count=8, score=8]
