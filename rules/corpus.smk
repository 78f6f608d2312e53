def collection(w):
    return w.topic.removesuffix(EVERYONE)


rule corpus:
    input:
        graph=lambda w: plan.topics[w.topic].file("graph"),
    output:
        interactions=directory(paths.interactions),
        labels=paths.labels,
        dropped=paths.dropped,
    log:
        f"{paths.logs}/corpus/{{topic}}.log",
    wildcard_constraints:
        topic=one_of(plan.topics.from_files),
    priority: 90
    threads: 1
    resources:
        **needing(mem_mb=1000, runtime=15, per_input_mb=10),
    params:
        settings=lambda w: plan.topics[w.topic].selection | {"expect": plan.topics[w.topic].expect},
        code=script_code("corpus"),
    script:
        "../workflow/scripts/corpus.py"


rule reddit_corpus:
    input:
        threads=lambda w: paths.threads.format(topic=collection(w)),
        users=lambda w: paths.user_labels.format(topic=collection(w)),
    output:
        interactions=directory(paths.interactions),
        labels=paths.labels,
        dropped=paths.dropped,
    log:
        f"{paths.logs}/reddit_corpus/{{topic}}.log",
    wildcard_constraints:
        topic=one_of([*plan.topics.from_reddit, *plan.topics.everyone]),
    priority: 90
    threads: 1
    resources:
        **needing(mem_mb=1000, runtime=30, per_input_mb=30),
    params:
        settings=lambda w: {
            "hops": dataset(w).hops,
            "where": plan.topics[collection(w)].where,
            "unflaired": w.topic in plan.topics.everyone,
            **plan.topics[w.topic].selection,
        },
        code=script_code("reddit_corpus"),
    script:
        "../workflow/scripts/reddit_corpus.py"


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
        **needing(mem_mb=2000, runtime=10),
    params:
        code=script_code("describe"),
    script:
        "../workflow/scripts/describe.py"
