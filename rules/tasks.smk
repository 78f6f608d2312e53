rule task:
    input:
        interactions=paths.interactions,
        labels=paths.labels,
    output:
        task=paths.task,
        answers=paths.answers,
    log:
        f"{paths.logs}/task/{{topic}}.{{split}}.log",
    priority: 90
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        settings=lambda w: {"seed": plan.config.split_seed, "where": plan.topics[w.topic].where},
        code=script_code("task"),
    script:
        "../workflow/scripts/task.py"
