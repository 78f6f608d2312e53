def run_outputs(pattern):
    return lambda w: plan.variants[w.variant].outputs(pattern, w.topic, w.split, plan.seeds)


rule score:
    input:
        answers=paths.answers,
        predictions=run_outputs(paths.predictions),
        records=run_outputs(paths.record),
    output:
        paths.scores,
    log:
        f"{paths.logs}/score/{{topic}}.{{split}}.{{variant}}.{{part}}.log",
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=script_code("score"),
    script:
        "../workflow/scripts/score.py"
