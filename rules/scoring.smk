rule score:
    input:
        answers=paths.answers,
        predictions=expand(paths.predictions, seed=plan.seeds, part="test", allow_missing=True),
        records=expand(paths.record, seed=plan.seeds, part="test", allow_missing=True),
    output:
        paths.scores,
    log:
        f"{paths.logs}/score/{{topic}}.{{split}}.{{variant}}.log",
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=script_code("score"),
    script:
        "../workflow/scripts/score.py"
