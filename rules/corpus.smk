rule corpus:
    input:
        graph=lambda w: plan.topics[w.topic].graph,
    output:
        interactions=directory(paths.interactions),
        labels=paths.labels,
        dropped=paths.dropped,
    log:
        f"{paths.logs}/corpus/{{topic}}.log",
    priority: 90
    threads: 1
    resources:
        mem_mb=lambda w, input: 1000 + 10 * int(input.size_mb),
        runtime=15,
    params:
        settings=lambda w: plan.topics[w.topic].selection,
        code=script_code("corpus"),
    script:
        "../workflow/scripts/corpus.py"


rule describe:
    input:
        interactions=paths.interactions,
        labels=paths.labels,
    output:
        paths.statistics,
    log:
        f"{paths.logs}/describe/{{topic}}.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        code=script_code("describe"),
    script:
        "../workflow/scripts/describe.py"
