rule embed:
    input:
        interactions=paths.interactions,
        backbone=paths.backbone,
    output:
        paths.stage,
    log:
        f"{paths.logs}/embed/{{topic}}.{{stage}}.{{backbone}}.log",
    wildcard_constraints:
        stage="text_vectors|document_means|document_poolers",
    threads: 8
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        # Untracked, as in `download`: where the cache lies does not change a vector.
        settings=lambda w, input: {"cache": paths.embedding_cache.format(topic=w.topic)},
        code=script_code("embed"),
    script:
        "../workflow/scripts/embed.py"
